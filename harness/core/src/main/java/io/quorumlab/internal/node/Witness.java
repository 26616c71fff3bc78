package io.quorumlab.internal.node;

import io.quorumlab.api.Nodes;
import io.quorumlab.internal.host.Disk;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.internal.storage.Identity;
import io.quorumlab.internal.storage.Lineage;
import io.quorumlab.internal.storage.Sighting;
import io.quorumlab.internal.storage.WitnessFile;
import io.quorumlab.spi.Rng;
import java.io.IOException;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Notices a folder that has lost synced data, be it a peer's or this node's own. Every protocol assumes that a node
 * remembers its votes and acknowledgements, so one that doesn't is quarantined.
 *
 * <p>Each end of a connection first sends a {@link PeerMessage.Greeting}, with its own lineage and its last sighting of
 * the other. Both ends then reach the same verdict with no round trip, before any message of the protocol. Each of those
 * messages carries its sender's count of durable groups, so a sighting covers all that was acknowledged to this node.
 *
 * <p>Only a greeting is ever judged. A lower count in any other message is just a message that has come late.
 */
final class Witness {
    /** Counts move with every commit, so they are saved, and told to peers that get no other message, only this often. */
    private static final long PERIOD_NANOS = 1_000_000_000;

    private final NodeParts node;
    private final Identity owner;
    private final Lineage lineage;
    private final @Nullable Sighting[] greeted = new Sighting[Nodes.SLOTS];
    private final long[] groupsSeen = new long[Nodes.SLOTS];
    private @Nullable String quarantine;

    // The peers with an open connection, and of those the ones whose greeting on it was sound, or was not.
    private long linked;
    private long trusted;
    private long rejected;

    private long nextPeriodAt;
    private long groupsTold;
    private boolean hasNews;
    private boolean isSaveDue;
    private boolean isSaving;

    private Witness(NodeParts node, Identity owner, WitnessFile file) {
        this.node = node;
        this.owner = owner;
        this.lineage = file.lineage();
        this.quarantine = file.quarantine();
        file.sightings().forEach(this::record);
    }

    /** Counts this boot, durably, once the log has been recovered. Blocks. */
    static Witness boot(NodeParts node, Identity owner, Optional<WitnessFile> found) throws IOException {
        Folder folder = node.host().disk().folder();
        Rng random = node.random().fork("lineage", 0);
        Lineage.Boot boot = new Lineage.Boot(random.nextLong(), node.log().durableGroups());
        WitnessFile file = found.map(stored -> afterBoot(stored, boot))
                .orElseGet(() -> new WitnessFile(Lineage.first(random.nextLong(), boot), new TreeMap<>(), null));
        return new Witness(node, owner, file.write(folder, owner));
    }

    /** A folder is its own witness to the log that its last boot found. */
    private static WitnessFile afterBoot(WitnessFile stored, Lineage.Boot boot) {
        Lineage lineage = stored.lineage().then(boot);
        String quarantine = stored.quarantine() != null
                ? stored.quarantine()
                : evidence("its own record shows", stored.lineage().atBoot(), lineage, boot.groups())
                        .orElse(null);
        return new WitnessFile(lineage, stored.sightings(), quarantine);
    }

    /** The evidence that this node's own folder has lost data, if there is any. */
    @Nullable
    String quarantine() {
        return quarantine;
    }

    void start() {
        nextPeriodAt = node.host().now() + PERIOD_NANOS;
        if (quarantine != null) {
            node.observer().dataLost(owner.node(), quarantine);
        }
    }

    void onPeerUp(int peer) {
        linked |= Nodes.of(peer);
        greet(peer);
    }

    void onPeerDown(int peer) {
        linked = Nodes.without(linked, peer);
        trusted = Nodes.without(trusted, peer);
        rejected = Nodes.without(rejected, peer);
        // The peer may have stopped, and its folder will be held to this sighting. Often only the leader has it.
        isSaveDue |= hasNews;
        Sighting last = sighting(peer);
        if (last != null) {
            tellAll(peer, last);
        }
        tellOwnGroups();
    }

    /** Judges both folders. Afterwards {@link #trusts} and {@link #quarantine} have the verdicts. */
    void onGreeting(int peer, PeerMessage.Greeting greeting) {
        if (quarantine == null && greeting.yours() != null) {
            evidence(Nodes.name(peer) + " saw", greeting.yours(), lineage, groups())
                    .ifPresent(this::enterQuarantine);
        }
        Sighting seen = sighting(peer);
        Sighting present = greeting.lineage().atBoot().withGroups(greeting.groups());
        if (seen != null && seen.isOfSameBoot(present) && seen.groups() > present.groups()) {
            // A third node's word may be newer than the greeting. Only the peer can tell, and it has been sent this
            // count.
            present = seen;
        }
        String loss = greeting.quarantine() != null || seen == null
                ? greeting.quarantine()
                : evidence(Nodes.name(owner.node()) + " saw", seen, greeting.lineage(), present.groups())
                        .orElse(null);
        if (loss != null) {
            // The old sighting stays, so the peer is taken back if it returns with the right folder.
            reject(peer, loss);
            return;
        }
        trusted |= Nodes.of(peer);
        hasNews |= !present.equals(seen);
        isSaveDue |= hasNews;
        record(peer, present);
    }

    /** Whether the peer's messages on the present connection count. */
    boolean trusts(int peer) {
        return quarantine == null && Nodes.contains(trusted, peer);
    }

    void onSeen(int peer, Sighting heard) {
        Sighting seen = greeted[peer];
        if (seen != null && seen.isOfSameBoot(heard)) {
            onGroups(peer, heard.groups());
            isSaveDue |= hasNews && !Nodes.contains(linked, peer);
        }
    }

    /** This many groups of the peer's log were durable in the boot in which it last greeted, or in an earlier one. */
    void onGroups(int peer, long groups) {
        if (groups > groupsSeen[peer]) {
            groupsSeen[peer] = groups;
            hasNews = true;
        }
    }

    void endTurn() {
        if ((hasNews || groupsTold != groups()) && node.host().now() >= nextPeriodAt) {
            nextPeriodAt = node.host().now() + PERIOD_NANOS;
            isSaveDue |= hasNews;
            tellOwnGroups();
        }
        if (isSaveDue && !isSaving) {
            isSaveDue = false;
            isSaving = true;
            WitnessFile file = takeNews();
            node.host()
                    .disk()
                    .submit(Disk.Lane.SNAPSHOT, folder -> file.write(folder, owner), saved -> isSaving = false);
        }
    }

    /** Saves what is not yet known to be saved, once the node has stopped and its disk is idle. Blocks. */
    void saveNow() throws IOException {
        if (hasNews || isSaving) {
            takeNews().write(node.host().disk().folder(), owner);
        }
    }

    private void reject(int peer, String evidence) {
        trusted = Nodes.without(trusted, peer);
        if (!Nodes.contains(rejected, peer)) {
            rejected |= Nodes.of(peer);
            node.observer().dataLost(peer, evidence);
        }
    }

    private void enterQuarantine(String evidence) {
        quarantine = evidence;
        hasNews = true;
        isSaveDue = true;
        node.observer().dataLost(owner.node(), evidence);
        Nodes.forEach(linked, this::greet);
    }

    private void greet(int peer) {
        node.peers().testify(peer, new PeerMessage.Greeting(lineage, groups(), quarantine, sighting(peer)));
    }

    private void tellOwnGroups() {
        if (groupsTold != groups()) {
            groupsTold = groups();
            tellAll(owner.node(), lineage.atBoot().withGroups(groupsTold));
        }
    }

    private void tellAll(int about, Sighting seen) {
        Nodes.forEach(linked, peer -> node.peers().testify(peer, new PeerMessage.Seen(about, seen)));
    }

    private long groups() {
        return node.log().durableGroups();
    }

    private void record(int peer, Sighting seen) {
        greeted[peer] = seen;
        groupsSeen[peer] = seen.groups();
    }

    private @Nullable Sighting sighting(int peer) {
        Sighting seen = greeted[peer];
        return seen == null ? null : seen.withGroups(groupsSeen[peer]);
    }

    private WitnessFile takeNews() {
        hasNews = false;
        SortedMap<Integer, Sighting> sightings = new TreeMap<>();
        for (int peer = 0; peer < Nodes.SLOTS; peer++) {
            Sighting seen = sighting(peer);
            if (seen != null) {
                sightings.put(peer, seen);
            }
        }
        return new WitnessFile(lineage, sightings, quarantine);
    }

    private static Optional<String> evidence(String source, Sighting seen, Lineage lineage, long groups) {
        return lineage.lossSince(seen, groups).map(loss -> source + " it in boot " + seen.boot() + ", " + loss);
    }
}
