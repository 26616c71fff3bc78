package io.quorumlab.internal.vertx;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Bytes;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;

/** A blocking socket on loopback that plays a peer or a client by hand. */
public final class Wire implements Closeable {
    private static final int PATIENCE_MILLIS = 20_000;

    private final Socket socket;
    private final DataInputStream in;

    public Wire(int port) throws IOException {
        this(new Socket(InetAddress.getLoopbackAddress(), port));
    }

    public Wire(Socket socket) throws IOException {
        this.socket = socket;
        socket.setSoTimeout(PATIENCE_MILLIS);
        socket.setTcpNoDelay(true);
        this.in = new DataInputStream(socket.getInputStream());
    }

    public static ServerSocket listen() throws IOException {
        ServerSocket server = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        server.setSoTimeout(PATIENCE_MILLIS);
        return server;
    }

    static byte[] framed(Bytes... frames) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (Bytes frame : frames) {
            new DataOutputStream(bytes).writeInt(frame.length());
            frame.writeTo(bytes);
        }
        return bytes.toByteArray();
    }

    /** Dials through to the end of the handshake. */
    static Wire open(int port, Hello hello) throws IOException {
        Wire wire = new Wire(port);
        wire.send(hello.encode());
        assertThat(new Decoder(wire.receive()).flag()).as("welcomed").isTrue();
        wire.send(Bytes.EMPTY);
        return wire;
    }

    /** Accepts a node's dial, through to the end of the handshake. */
    public static Wire welcome(ServerSocket server) throws IOException {
        Wire wire = new Wire(server.accept());
        wire.receive();
        wire.send(new Encoder().flag(true).number(Connection.MAX_FRAME_BYTES).toBytes());
        return wire;
    }

    public void send(Bytes... frames) throws IOException {
        write(framed(frames));
    }

    void write(byte[] raw) throws IOException {
        socket.getOutputStream().write(raw);
    }

    /** The next frame that is not empty. */
    public Bytes receive() throws IOException {
        int length = in.readInt();
        return length == 0 ? receive() : read(length);
    }

    /** The first bytes of the next frame. */
    public Bytes receiveStart(int bytes) throws IOException {
        in.readInt();
        return read(bytes);
    }

    public Bytes read(int bytes) throws IOException {
        return Bytes.wrap(in.readNBytes(bytes));
    }

    /** Whether neither a byte nor the end comes within a twentieth of a second. */
    public boolean isSilent() throws IOException {
        socket.setSoTimeout(50);
        try {
            in.read();
            return false;
        } catch (SocketTimeoutException silence) {
            return true;
        } finally {
            socket.setSoTimeout(PATIENCE_MILLIS);
        }
    }

    public void awaitEnd() throws IOException {
        try {
            in.transferTo(OutputStream.nullOutputStream());
        } catch (SocketException reset) {
            // A reset is an end too. A timeout is not a SocketException.
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
