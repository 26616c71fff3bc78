package io.quorumlab.internal.client;

import io.quorumlab.api.Limits;
import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.NodeStatus;
import io.quorumlab.api.ReadMode;
import io.quorumlab.internal.host.Host;
import io.quorumlab.spi.Codec;
import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import io.quorumlab.spi.MalformedException;
import java.util.List;

/** The wire form of requests and replies. */
public final class ClientCodec {
    public static final Codec<Request> REQUESTS = new Requests();
    public static final Codec<Reply> REPLIES = new Replies();
    public static final Codec<NodeStatus> STATUS = new Statuses();

    private static final List<ReadMode> READ_MODES =
            List.of(ReadMode.LOG, ReadMode.READ_INDEX, ReadMode.LEASE, ReadMode.LOCAL);

    /** What a request takes beyond its command, at most. */
    private static final int ENVELOPE_BYTES = 64;

    private ClientCodec() {}

    /** The longest frame that a node takes from a client. */
    public static int maxRequestBytes(Limits limits) {
        return (int) Math.min((long) limits.commandBytes() + ENVELOPE_BYTES, Host.MAX_FRAME_BYTES);
    }

    /** What a client's link answers in place of the node, rather than send a longer one. */
    public static Reply tooLong(long id, int bytes, int limit) {
        return new Reply.Refused(id, "the request takes " + bytes + " bytes, above the limit of " + limit);
    }

    private static final class Requests implements Codec<Request> {
        private static final int PROBE = 6;

        @Override
        public void encode(Request request, Encoder out) {
            out.number(request.id());
            if (request instanceof Request.Probe probe) {
                encodeBody(probe.request(), out.tag(PROBE).node(probe.silent()));
            } else {
                encodeBody(request, out);
            }
        }

        private static void encodeBody(Request request, Encoder out) {
            if (request instanceof Request.Write write) {
                out.tag(0).number(write.session()).number(write.sequence()).number(write.floor());
                out.bytes(write.command());
            } else if (request instanceof Request.Read read) {
                out.tag(1).choice(read.mode(), READ_MODES).flag(read.anyNode()).bytes(read.query());
            } else if (request instanceof Request.OpenSession) {
                out.tag(2);
            } else if (request instanceof Request.ChangeMembers members) {
                MembershipChange change = members.change();
                out.tag(3)
                        .number(change.addVoters())
                        .number(change.addLearners())
                        .number(change.remove());
            } else if (request instanceof Request.Transfer transfer) {
                out.tag(4).node(transfer.target());
            } else if (request instanceof Request.Status) {
                out.tag(5);
            } else if (request instanceof Request.SidecarCall sidecar) {
                out.tag(7).bytes(sidecar.call());
            }
        }

        @Override
        public Request decode(Decoder in) {
            long id = in.number();
            int tag = in.tag();
            return tag == PROBE ? new Request.Probe(in.node(), decodeBody(id, in.tag(), in)) : decodeBody(id, tag, in);
        }

        private static Request decodeBody(long id, int tag, Decoder in) {
            return switch (tag) {
                case 0 -> new Request.Write(id, in.number(), in.number(), in.number(), in.bytes());
                case 1 -> new Request.Read(id, in.choice(READ_MODES), in.flag(), in.bytes());
                case 2 -> new Request.OpenSession(id);
                case 3 -> new Request.ChangeMembers(id, change(in));
                case 4 -> new Request.Transfer(id, in.node());
                case 5 -> new Request.Status(id);
                case 7 -> new Request.SidecarCall(id, in.bytes());
                default -> throw new MalformedException(tag + " is not a request");
            };
        }

        private static MembershipChange change(Decoder in) {
            try {
                return new MembershipChange(in.number(), in.number(), in.number());
            } catch (IllegalArgumentException e) {
                throw new MalformedException("not a membership change: " + e.getMessage());
            }
        }
    }

    private static final class Statuses implements Codec<NodeStatus> {
        @Override
        public void encode(NodeStatus status, Encoder out) {
            out.node(status.node()).text(status.role()).number(status.epoch()).node(status.leader());
            out.number(status.commitIndex()).number(status.appliedIndex()).number(status.lastIndex());
            out.membership(status.membership()).flag(status.quarantine() != null);
            if (status.quarantine() != null) {
                out.text(status.quarantine());
            }
        }

        @Override
        public NodeStatus decode(Decoder in) {
            return new NodeStatus(
                    in.node(),
                    in.text(),
                    in.number(),
                    in.node(),
                    in.number(),
                    in.number(),
                    in.number(),
                    in.membership(),
                    in.flag() ? in.text() : null);
        }
    }

    private static final class Replies implements Codec<Reply> {
        @Override
        public void encode(Reply reply, Encoder out) {
            out.number(reply.id());
            if (reply instanceof Reply.Done done) {
                out.tag(0).bytes(done.result());
            } else if (reply instanceof Reply.Redirect redirect) {
                out.tag(1).node(redirect.leader()).flag(redirect.inDoubt());
            } else if (reply instanceof Reply.Busy) {
                out.tag(2);
            } else if (reply instanceof Reply.Refused refused) {
                out.tag(3).text(refused.reason());
            } else if (reply instanceof Reply.Rejected rejected) {
                out.tag(9).text(rejected.reason());
            } else if (reply instanceof Reply.SessionExpired) {
                out.tag(4);
            }
        }

        @Override
        public Reply decode(Decoder in) {
            long id = in.number();
            int tag = in.tag();
            return switch (tag) {
                case 0 -> new Reply.Done(id, in.bytes());
                case 1 -> new Reply.Redirect(id, in.node(), in.flag());
                case 2 -> new Reply.Busy(id);
                case 3 -> new Reply.Refused(id, in.text());
                case 4 -> new Reply.SessionExpired(id);
                case 9 -> new Reply.Rejected(id, in.text());
                default -> throw new MalformedException(tag + " is not a reply");
            };
        }
    }
}
