package io.quorumlab.internal.cli;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Nodes;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import io.quorumlab.vertx.ClusterFile;
import io.vertx.core.net.SocketAddress;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;

/** A blocking connection to a node, with none of a client's manners. It spells out wire version 2 for itself. */
record BareSocket(Socket socket, DataInputStream in, DataOutputStream out) implements Closeable {
    static BareSocket to(SocketAddress address) throws IOException {
        Socket socket = new Socket(address.host(), address.port());
        socket.setTcpNoDelay(true);
        return new BareSocket(
                socket,
                new DataInputStream(new BufferedInputStream(socket.getInputStream())),
                new DataOutputStream(new BufferedOutputStream(socket.getOutputStream(), 1 << 16)));
    }

    /** Goes through the handshake as the node {@code from}, with the default settings, or as a client if that is none. */
    static BareSocket open(ClusterFile file, int from, ClusterFile.Node node) throws IOException {
        BareSocket bare = to(node.address());
        bare.send(new Encoder()
                .number(0x514c4142)
                .number(2)
                .text(file.cluster())
                .text(file.protocol().name())
                .text(file.application().name())
                .flag(from == Nodes.NONE)
                .node(from)
                .node(node.id())
                .number(file.founders())
                .text("no lease, limits.sessions at 4096 and the options {}")
                .text(node.address().host())
                .number(bare.socket.getLocalPort())
                .toBytes());
        bare.out.flush();
        Decoder verdict = new Decoder(bare.receive());
        if (!verdict.flag()) {
            throw new IOException(verdict.text());
        }
        bare.send(Bytes.EMPTY);
        return bare;
    }

    void send(Bytes frame) throws IOException {
        out.writeInt(frame.length());
        frame.writeTo(out);
    }

    Bytes receive() throws IOException {
        byte[] frame = new byte[in.readInt()];
        in.readFully(frame);
        return Bytes.wrap(frame);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
