package io.quorumlab.testkit;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.Membership;
import io.quorumlab.api.MembershipChange;
import io.quorumlab.api.NodeStatus;
import io.quorumlab.api.Nodes;
import io.quorumlab.api.ReadMode;
import io.quorumlab.api.Scheduler;
import io.quorumlab.internal.client.Request;
import io.quorumlab.internal.node.Node;
import io.quorumlab.internal.sim.SimDisk;
import io.quorumlab.kv.KvCommand;
import io.quorumlab.spi.Entry;
import io.quorumlab.spi.LogView;
import io.quorumlab.spi.Rng;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One machine of a {@link Scenario}, through all its restarts: what a script can do to it, ask of it and see of it. */
public final class ScriptedNode {
    private final Scenario scenario;
    private final int id;
    private final Rng random;
    private final SimDisk disk;
    private final DriftingClock clock;
    private final Map<String, Long> marks = new HashMap<>();
    private @Nullable Incarnation life;
    private int lives;

    ScriptedNode(Scenario scenario, int id, Scheduler trueTime, Rng random) {
        this.scenario = scenario;
        this.id = id;
        this.random = random;
        this.disk = new SimDisk(trueTime, 0, random.fork("disk", 0));
        this.clock = new DriftingClock(trueTime);
    }

    /** The nodes as a {@link Nodes} set. */
    public static long set(ScriptedNode... nodes) {
        return Nodes.of(Arrays.stream(nodes).mapToInt(ScriptedNode::id).toArray());
    }

    public int id() {
        return id;
    }

    // Timers and the clock

    /** Fires an armed timer now, though no time has passed. */
    public void fire(String timer) {
        Incarnation running = running();
        for (ScriptedTimers.Scripted armed : running.timers.armed()) {
            if (armed.name().equals(timer)) {
                running.fire(armed);
                scenario.finishLocalWork();
                return;
            }
        }
        if (!running.node.armedTimers().contains(timer)) {
            throw scenario.failure(this + " has no armed timer \"" + timer + "\", only " + timers());
        }
        act("timer " + timer + " fires", () -> running.input(node -> node.fireTimer(timer)));
    }

    /** The names of its armed timers. */
    public List<String> timers() {
        List<String> names = new ArrayList<>();
        running().timers.armed().forEach(timer -> names.add(timer.name()));
        names.addAll(running().node.armedTimers());
        return names;
    }

    /** From now on its clock runs at this multiple of true time. */
    public void clockRate(double rate) {
        act("clock runs at " + rate, () -> clock.setRate(rate));
    }

    /** Moves its clock alone forward. Its protocol's timers don't fire until the script lets them. */
    public void advanceClock(Duration by) {
        act("clock jumps " + by.toMillis() + " ms", () -> clock.jump(by.toNanos()));
    }

    // The disk

    /** From now on its syncs don't finish. Otherwise they finish at once. A crash ends the hold, and loses them. */
    public void holdSyncs() {
        act("holds its syncs", () -> disk.holdSyncs(true));
    }

    /** Finishes the one sync that is in flight, and holds those after it. */
    public void finishOneSync() {
        Incarnation running = running();
        long before = running.syncs();
        act("finishes one sync", () -> {
            disk.holdSyncs(false);
            scenario.workDisksUntil(() -> running.syncs() > before);
            disk.holdSyncs(true);
        });
        if (running.syncs() == before) {
            throw scenario.failure(this + " has no sync in flight");
        }
    }

    /** Finishes every held sync, and holds no more. */
    public void finishSyncs() {
        act("finishes its syncs", () -> disk.holdSyncs(false));
    }

    /** Snapshots what it has applied, and compacts its log right up to there. */
    public void takeSnapshot() {
        act("takes a snapshot", () -> running().input(Node::takeSnapshot));
    }

    // The process

    /** The power fails: all that was not synced is lost, and no peer is told. What it had sent may still arrive. */
    public void crash() {
        stop("crashes", disk::crashLosingUnsynced);
    }

    /** As {@link #crash}, but each unsynced write is lost, kept or torn as the seed decides. */
    public void crashTearing() {
        stop("crashes", disk::crash);
    }

    /** The process dies: its connections are reset, and its unsynced writes stay readable. */
    public void kill() {
        stop("is killed", disk::kill);
        act("resets its connections", () -> scenario.nodes().forEach(peer -> scenario.links.breakAt(peer.id, id)));
    }

    /** Starts from its disk, after a crash if it is still running, and connects to every node that it can reach. */
    public void restart() {
        if (isUp()) {
            crash();
        }
        act("starts", () -> {
            scenario.guarded(id, () -> life = new Incarnation(scenario, id, clock, disk, random.fork("life", lives++)));
            running().input(Node::start);
            connect();
        });
    }

    /** It takes no input until it resumes, while its clock goes on. */
    public void pause() {
        act("pauses", () -> running().setPaused(true));
    }

    public void resume() {
        act("resumes", () -> {
            running().setPaused(false);
            connect();
        });
    }

    // Requests

    /** Writes in the scenario's own session, which opens within the same log entry if it has to. */
    public Call put(String key, String value) {
        return write(new KvCommand.Put(Bytes.utf8(key), Bytes.utf8(value)));
    }

    /** As {@link #put}. An append shows when it is applied twice. */
    public Call append(String key, String suffix) {
        return write(new KvCommand.Append(Bytes.utf8(key), Bytes.utf8(suffix)));
    }

    /** As {@link #put}, for any command. */
    public Call write(KvCommand command) {
        // Whichever opening commits first gets the first id, so the write needn't wait to be told it.
        Call write = new Call(writeRequest(Scenario.FIRST_SESSION, command));
        if (scenario.hasSession()) {
            ask(write);
        } else {
            ask(new Call(new Request.OpenSession(scenario.nextRequest())), write);
        }
        return write;
    }

    /** Opens another session, whose id is {@link Call#session}. */
    public Call openSession() {
        return send(new Request.OpenSession(scenario.nextRequest()));
    }

    public Call write(long session, KvCommand command) {
        return send(writeRequest(session, command));
    }

    /** Sends this node a request that was sent before, to it or to another. */
    public Call retry(Call earlier) {
        return send(earlier.request());
    }

    /** A read that this node serves only if it leads, or if it is {@link ReadMode#LOCAL}. */
    public Call read(String key, ReadMode mode) {
        return send(new Request.Read(scenario.nextRequest(), mode, false, get(key)));
    }

    /** A read that this node serves as a follower, with a read index from its leader. */
    public Call followerRead(String key) {
        return send(new Request.Read(scenario.nextRequest(), ReadMode.READ_INDEX, true, get(key)));
    }

    /** The leader forgets a change that nobody has asked for again within the longest election timeout. */
    public Call changeMembership(MembershipChange change) {
        return send(new Request.ChangeMembers(scenario.nextRequest(), change));
    }

    /** Adds them as learners, and promotes them once they have caught up. */
    public Call addVoters(ScriptedNode... joiners) {
        return changeMembership(new MembershipChange(set(joiners), 0, 0));
    }

    public Call addLearners(ScriptedNode... joiners) {
        return changeMembership(new MembershipChange(0, set(joiners), 0));
    }

    public Call remove(ScriptedNode... leavers) {
        return changeMembership(new MembershipChange(0, 0, set(leavers)));
    }

    public Call transferTo(ScriptedNode target) {
        return send(new Request.Transfer(scenario.nextRequest(), target.id));
    }

    Call send(Request request) {
        Call call = new Call(request);
        ask(call);
        return call;
    }

    // What there is to see

    public boolean isUp() {
        return life != null;
    }

    public boolean isPaused() {
        return life != null && life.isPaused();
    }

    /** Whether it is running and believes that it leads. */
    public boolean isLeading() {
        return ledEpoch() > 0;
    }

    public NodeStatus status() {
        return running().node.status();
    }

    public String role() {
        return status().role();
    }

    public long epoch() {
        return status().epoch();
    }

    public long commitIndex() {
        return status().commitIndex();
    }

    /** The latest that it knows to be committed. */
    public Membership membership() {
        return status().membership();
    }

    /** Its log, unsynced writes included. */
    public LogView log() {
        return running().node.log();
    }

    /** The stamp at each index above the log's base, with 0 for a hole: a row of one of the papers' figures. */
    public List<Long> stamps() {
        List<Long> stamps = new ArrayList<>();
        for (long index = log().baseIndex() + 1; index <= log().lastIndex(); index++) {
            stamps.add(log().stampAt(index));
        }
        return stamps;
    }

    /** The first index of its log whose batch holds the command of this write, or 0. */
    public long indexOf(Call write) {
        String command = latin1(((Request.Write) write.request()).command());
        for (long index = log().baseIndex() + 1; index <= log().lastIndex(); index++) {
            Entry entry = log().get(index);
            if (entry != null
                    && entry.kind() == Entry.Kind.COMMANDS
                    && latin1(entry.payload()).contains(command)) {
                return index;
            }
        }
        return 0;
    }

    /** What its state machine holds for {@code key}, without any request; null if absent. */
    public @Nullable String value(String key) {
        Bytes value = running().store.get(Bytes.utf8(key));
        return value == null ? null : value.asUtf8();
    }

    /** How often it has reached a mark, in all its lives. */
    public long marks(String name) {
        return marks.getOrDefault(name, 0L);
    }

    @Override
    public String toString() {
        return Nodes.name(id);
    }

    @Nullable
    Incarnation life() {
        return life;
    }

    long ledEpoch() {
        return life == null ? 0 : life.ledEpoch();
    }

    void input(Consumer<Node<?>> input) {
        running().input(input);
    }

    void countMark(String name) {
        marks.merge(name, 1L, Long::sum);
    }

    private void ask(Call... calls) {
        running().input(node -> {
            for (Call call : calls) {
                scenario.note(id, "is asked:", Call.describe(call.request()));
                node.onRequest(call.request(), reply -> {
                    call.answer(reply);
                    scenario.answered(id, call);
                });
            }
        });
        scenario.finishLocalWork();
    }

    private Request.Write writeRequest(long session, KvCommand command) {
        long number = scenario.nextRequest();
        return new Request.Write(number, session, number, 0, command.encode());
    }

    private void stop(String what, Runnable onDisk) {
        running();
        act(what, () -> {
            life = null;
            onDisk.run();
            disk.holdSyncs(false);
            scenario.stopped(id);
        });
    }

    private void connect() {
        scenario.nodes().forEach(peer -> scenario.links.connect(id, peer.id));
    }

    private void act(String what, Runnable action) {
        scenario.note(id, what);
        action.run();
        scenario.finishLocalWork();
    }

    private Incarnation running() {
        if (life == null) {
            throw scenario.failure(this + " is down");
        }
        return life;
    }

    private static Bytes get(String key) {
        return new KvCommand.Get(Bytes.utf8(key)).encode();
    }

    private static String latin1(Bytes bytes) {
        return new String(bytes.toArray(), StandardCharsets.ISO_8859_1);
    }
}
