package io.quorumlab.multipaxos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Membership;
import io.quorumlab.api.Nodes;
import io.quorumlab.multipaxos.Message.Accept;
import io.quorumlab.multipaxos.Message.Accepted;
import io.quorumlab.multipaxos.Message.Chosen;
import io.quorumlab.multipaxos.Message.Fetch;
import io.quorumlab.multipaxos.Message.Handover;
import io.quorumlab.multipaxos.Message.Notice;
import io.quorumlab.multipaxos.Message.Prepare;
import io.quorumlab.multipaxos.Message.Promise;
import io.quorumlab.multipaxos.Message.Reading;
import io.quorumlab.multipaxos.Message.Reject;
import io.quorumlab.multipaxos.Message.Vote;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.MalformedException;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class MessageCodecTest {
    private final MessageCodec codec = new MessageCodec();

    @Property(tries = 300, seed = "1", edgeCases = EdgeCasesMode.NONE)
    void everyMessageSurvivesTheRoundTrip(@ForAll("messages") Message message) {
        Decoder in = new Decoder(encode(message));

        assertThat(codec.decode(in)).isEqualTo(message);
        assertThat(in.remaining()).isZero();
    }

    @Property(tries = 100, seed = "2", edgeCases = EdgeCasesMode.NONE)
    void aMessageCutShortIsRefused(@ForAll("messages") Message message) {
        Bytes whole = encode(message);
        for (int length = 0; length < whole.length(); length++) {
            Decoder in = new Decoder(whole.slice(0, length));
            assertThatThrownBy(() -> codec.decode(in)).isInstanceOf(MalformedException.class);
        }
    }

    @Property(tries = 1000, seed = "3", edgeCases = EdgeCasesMode.NONE)
    void garbageIsRefusedOrIsAMessage(@ForAll("garbage") Bytes garbage) {
        Message message;
        try {
            message = codec.decode(new Decoder(garbage));
        } catch (MalformedException refused) {
            assertThat(refused).hasMessageMatching(".+");
            return;
        }
        assertThat(codec.decode(new Decoder(encode(message)))).isEqualTo(message);
    }

    @Property(tries = 100, seed = "4", edgeCases = EdgeCasesMode.NONE)
    void aMessageFitsALineOfATrace(@ForAll("messages") Message message) {
        assertThat(message.toString())
                .startsWith(message.getClass().getSimpleName())
                .hasSizeLessThan(120);
    }

    @Test
    void aPageThatPromisesMoreMustHoldAVote() {
        Decoder in = new Decoder(encode(new Promise(Ballot.of(1, 1), 1, 0, 0, List.of(), true)));

        assertThatThrownBy(() -> codec.decode(in)).isInstanceOf(MalformedException.class);
    }

    private Bytes encode(Message message) {
        Encoder out = new Encoder();
        codec.encode(message, out);
        return out.toBytes();
    }

    /** Starts with a tag near the real ones, or the decoder would seldom get past the first byte. */
    @Provide
    Arbitrary<Bytes> garbage() {
        return Combinators.combine(Arbitraries.integers().between(0, 10), bytes())
                .as((tag, rest) -> new Encoder().tag(tag).raw(rest).toBytes());
    }

    @Provide
    Arbitrary<Message> messages() {
        Arbitrary<Long> n = Arbitraries.longs().between(0, 1L << 40);
        Arbitrary<Boolean> flag = Arbitraries.of(true, false);
        Arbitrary<Entry> entry = Arbitraries.oneOf(
                Combinators.combine(n, bytes()).as(Entry::commands),
                n.map(Entry::noop),
                n.map(stamp -> Entry.membership(stamp, new Membership(Nodes.upTo(3), 0, Nodes.of(4)))));
        Arbitrary<List<Entry>> entries = entry.list().ofMaxSize(4);
        Arbitrary<List<Vote>> votes =
                Combinators.combine(n, entry).as(Vote::new).list().ofMaxSize(4);
        return Arbitraries.oneOf(List.<Arbitrary<? extends Message>>of(
                Combinators.combine(n, n, n).as(Prepare::new),
                Combinators.combine(n, n, n, n, votes, flag)
                        .as(Promise::new)
                        .filter(p -> !p.more() || !p.votes().isEmpty()),
                Combinators.combine(n, n, n, n, entries).as(Accept::new),
                Combinators.combine(n, n, n, n, n).as(Accepted::new),
                Combinators.combine(n, n, n).as(Reject::new),
                Combinators.combine(n, n).as(Fetch::new),
                Combinators.combine(n, n, entries, flag).as(Chosen::new),
                n.map(Notice::new),
                n.map(Reading::new),
                Combinators.combine(n, n).as(Handover::new)));
    }

    private static Arbitrary<Bytes> bytes() {
        return Arbitraries.bytes().array(byte[].class).ofMaxSize(24).map(Bytes::wrap);
    }
}
