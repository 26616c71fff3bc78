package io.quorumlab.internal.client;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.Outcome;
import io.quorumlab.api.ReadMode;
import io.quorumlab.api.Scheduler;
import io.quorumlab.spi.Decoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the leader, retries, and has each write applied at most once, with any number outstanding. Use it only from
 * its scheduler's actions.
 */
public final class Client implements ClientLinks.Inbox {
    /** Redirects that are followed at once before waiting out the retry time, so stale hints can't cause a storm. */
    private static final int MAX_HOPS = 4;

    private final Scheduler scheduler;
    private final ClientLinks links;
    private final long retryAfterNanos;

    /** Those that have been sent, in order of their last sending and so of their retry. */
    private final LinkedHashMap<Long, Call> calls = new LinkedHashMap<>();

    private long nodes;
    private int leader;
    private int lastReader;
    private long nextId;
    private boolean isTimerSet;
    private @Nullable ClientSession session;

    /** One operation, through all its sendings. */
    private static final class Call {
        final long id;
        final Supplier<Request> request;
        final Consumer<Outcome> callback;
        final long giveUpAt;
        ClientSession.@Nullable Write write;
        boolean needsLeader = true;
        int target;
        int rotation;
        int hops;
        long sentAt;
        boolean wasBusy;
        int busyRetries;

        /** Sendings that may have had an effect: the unanswered, and those answered in doubt. */
        int doubts;

        Call(long id, Supplier<Request> request, Consumer<Outcome> callback, long giveUpAt) {
            this.id = id;
            this.request = request;
            this.callback = callback;
            this.giveUpAt = giveUpAt;
        }
    }

    /**
     * Makes a client.
     *
     * @param connect opens the links, given where replies go
     * @param nodes the {@link Nodes} set to try, to which redirects add
     */
    public Client(
            Scheduler scheduler, Function<ClientLinks.Inbox, ClientLinks> connect, long nodes, long retryAfterNanos) {
        this.scheduler = scheduler;
        this.nodes = nodes;
        this.leader = Nodes.first(nodes);
        this.retryAfterNanos = retryAfterNanos;
        this.links = connect.apply(this);
    }

    /** Changes the nodes to try, as after a membership change. */
    public void setNodes(long newNodes) {
        nodes = newNodes;
    }

    /** Where to try first. */
    public void preferNode(int node) {
        leader = node;
    }

    /** Opens a session ahead of the first write, which otherwise waits for one. */
    public void openSession(Runnable ready) {
        session().whenOpen(ready);
    }

    /** Submits a command, and stops trying after {@code timeoutNanos} unless that is 0. */
    public void submit(Bytes command, long timeoutNanos, Consumer<Outcome> callback) {
        write(command, giveUpAt(timeoutNanos), callback);
    }

    /** Reads; with {@code anyNode}, from each node in turn. */
    public void read(Bytes query, ReadMode mode, boolean anyNode, long timeoutNanos, Consumer<Outcome> callback) {
        Request request = new Request.Read(nextId++, mode, anyNode, query);
        Call call = new Call(request.id(), () -> request, callback, giveUpAt(timeoutNanos));
        call.needsLeader = mode == ReadMode.LOG || (!anyNode && mode != ReadMode.LOCAL);
        if (anyNode && !call.needsLeader) {
            lastReader = after(lastReader);
            begin(call, lastReader);
        } else {
            begin(call, leader);
        }
    }

    public void changeMembership(MembershipChange change, long timeoutNanos, Consumer<Outcome> callback) {
        ask(new Request.ChangeMembers(nextId++, change), giveUpAt(timeoutNanos), callback);
    }

    public void transferLeadership(int target, long timeoutNanos, Consumer<Outcome> callback) {
        ask(new Request.Transfer(nextId++, target), giveUpAt(timeoutNanos), callback);
    }

    @Override
    public void onReply(int node, Reply reply) {
        Call call = calls.get(reply.id());
        if (call == null) {
            return;
        }
        if (reply instanceof Reply.Done done) {
            leader = call.needsLeader ? node : leader;
            end(call, new Outcome.Done(done.result()));
            return;
        }
        if (!(reply instanceof Reply.Redirect redirect && redirect.inDoubt())) {
            call.doubts--;
        }
        if (reply instanceof Reply.Refused refused) {
            fail(call, refused.reason());
        } else if (reply instanceof Reply.Rejected rejected) {
            end(call, new Outcome.NotDone(rejected.reason()));
        } else if (reply instanceof Reply.SessionExpired) {
            onExpired(call);
        } else if (node == call.target && reply instanceof Reply.Redirect redirect) {
            moveOn(call, redirect.leader());
        } else if (node == call.target) {
            call.wasBusy = true;
        }
    }

    @Override
    public void onUnreachable(int node) {
        for (Call call : List.copyOf(calls.values())) {
            if (call.target == node) {
                moveOn(call, Nodes.NONE);
            }
        }
    }

    private void write(Bytes command, long giveUpAt, Consumer<Outcome> callback) {
        ClientSession.Write write = session().newWrite(command);
        long id = nextId++;
        Call call = new Call(id, () -> write.request(id), callback, giveUpAt);
        call.write = write;
        if (!write.session().isOpen() && giveUpAt != Long.MAX_VALUE) {
            scheduler.at(giveUpAt, () -> {
                if (!write.session().isOpen()) {
                    fail(call, "no leader opened a session in time");
                }
            });
        }
        write.session().whenOpen(() -> {
            if (!write.isFinished()) {
                begin(call, leader);
            }
        });
    }

    private ClientSession session() {
        if (session == null) {
            ClientSession opening = new ClientSession();
            session = opening;
            ask(new Request.OpenSession(nextId++), Long.MAX_VALUE, outcome -> {
                if (outcome instanceof Outcome.Done done) {
                    opening.opened(new Decoder(done.result()).number());
                }
            });
            return opening;
        }
        return session;
    }

    private void onExpired(Call call) {
        ClientSession.Write write = Objects.requireNonNull(call.write);
        if (session == write.session()) {
            session = null;
        }
        if (call.doubts > 0) {
            fail(call, "the session expired");
        } else {
            calls.remove(call.id);
            write.finish();
            write(write.command(), call.giveUpAt, call.callback);
        }
    }

    private void ask(Request request, long giveUpAt, Consumer<Outcome> callback) {
        begin(new Call(request.id(), () -> request, callback, giveUpAt), leader);
    }

    private void begin(Call call, int node) {
        call.rotation = node;
        send(call, node);
    }

    /** The call's target is no use: goes to the node that it named, or else to the next. */
    private void moveOn(Call call, int hint) {
        nodes |= hint == Nodes.NONE ? 0 : Nodes.of(hint);
        if (call.hops++ < MAX_HOPS) {
            retarget(call, hint == Nodes.NONE ? rotate(call) : hint);
        }
    }

    private void retarget(Call call, int node) {
        if (leader == call.target) {
            leader = node;
        }
        send(call, node);
    }

    /** The rotation ignores redirects, or a minority that points at its own deposed leader would trap the call. */
    private int rotate(Call call) {
        call.rotation = after(call.rotation);
        if (call.rotation == call.target) {
            call.rotation = after(call.rotation);
        }
        return call.rotation;
    }

    private int after(int node) {
        int next = Nodes.next(nodes, node);
        return next == Nodes.NONE ? Nodes.first(nodes) : next;
    }

    private void send(Call call, int node) {
        call.target = node;
        call.sentAt = scheduler.now();
        call.wasBusy = false;
        call.doubts++;
        calls.remove(call.id);
        calls.put(call.id, call);
        setTimer(call.sentAt);
        links.send(node, call.request.get());
    }

    private void setTimer(long sentAt) {
        if (!isTimerSet) {
            isTimerSet = true;
            scheduler.at(sentAt + retryAfterNanos, this::retryOverdue);
        }
    }

    private void retryOverdue() {
        long now = scheduler.now();
        while (!calls.isEmpty() && oldest().sentAt + retryAfterNanos <= now) {
            Call call = oldest();
            call.hops = 0;
            if (now >= call.giveUpAt) {
                fail(call, "no answer in time");
            } else {
                // A deposed leader that is full says "busy" for as long as it is cut off.
                boolean stays = call.wasBusy && ++call.busyRetries % MAX_HOPS != 0;
                retarget(call, stays ? call.target : rotate(call));
            }
        }
        isTimerSet = false;
        if (!calls.isEmpty()) {
            setTimer(oldest().sentAt);
        }
    }

    private Call oldest() {
        return calls.values().iterator().next();
    }

    private void fail(Call call, String reason) {
        boolean mayTakeEffect = call.doubts > 0 && !(call.request.get() instanceof Request.Read);
        end(call, mayTakeEffect ? new Outcome.Unknown(reason) : new Outcome.NotDone(reason));
    }

    private void end(Call call, Outcome outcome) {
        calls.remove(call.id);
        if (call.write != null) {
            call.write.finish();
        }
        call.callback.accept(outcome);
    }

    private long giveUpAt(long timeoutNanos) {
        return timeoutNanos == 0 ? Long.MAX_VALUE : scheduler.now() + timeoutNanos;
    }
}
