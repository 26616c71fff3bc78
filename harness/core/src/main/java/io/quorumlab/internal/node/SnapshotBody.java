package io.quorumlab.internal.node;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.spi.Configuration;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import io.quorumlab.spi.MalformedException;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** What a snapshot holds, as one unit: the memberships so far, the session table with the limits in force, and then the state machine. */
final class SnapshotBody {
    private SnapshotBody() {}

    static StateMachine.Capture capture(List<Configuration> history, Sessions sessions, StateMachine machine) {
        Encoder memberships = new Encoder().number(history.size());
        history.forEach(each -> memberships.number(each.index()).membership(each.membership()));
        Bytes table = sessions.encode();
        StateMachine.Capture state = machine.capture();
        return out -> {
            writeSection(out, memberships.toBytes());
            writeSection(out, table);
            state.writeTo(out);
        };
    }

    /** Reads the first section only. */
    static List<Configuration> readHistory(InputStream in) throws IOException {
        Decoder section = new Decoder(readSection(in));
        List<Configuration> history = new ArrayList<>();
        for (int left = section.count(); left > 0; left--) {
            history.add(new Configuration(section.number(), section.membership()));
        }
        if (history.isEmpty() || history.get(0).index() != 0) {
            throw new MalformedException("a snapshot lacks the founding membership");
        }
        return history;
    }

    static List<Configuration> restore(InputStream in, Sessions sessions, StateMachine machine) throws IOException {
        List<Configuration> history = readHistory(in);
        sessions.restore(readSection(in));
        ReplicatedLimits limits = sessions.limits();
        if (limits != null) {
            limits.bind(machine);
        }
        machine.restore(in);
        return history;
    }

    private static void writeSection(OutputStream out, Bytes section) throws IOException {
        new DataOutputStream(out).writeInt(section.length());
        section.writeTo(out);
    }

    private static Bytes readSection(InputStream in) throws IOException {
        int length = new DataInputStream(in).readInt();
        byte[] section = in.readNBytes(Math.max(0, length));
        if (section.length != length) {
            throw new MalformedException("a snapshot ends early");
        }
        return Bytes.wrap(section);
    }
}
