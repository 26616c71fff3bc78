package io.quorumlab.raft;

import io.quorumlab.testkit.SavedFailures;
import org.junit.jupiter.api.Test;

/** What the bug hunter has found, shrunk. */
class SavedFailuresTest {
    @Test
    void aNewLeaderKeepsAServerQuietUntilItsRemovalCommits() {
        SavedFailures.assertFixed(new Raft(), "failures/removed-server-deposes.yaml");
    }

    @Test
    void aFollowerThatIsCatchingUpDisregardsCandidates() {
        SavedFailures.assertFixed(new Raft(), "failures/laggard-heeds-removed-server.yaml");
    }
}
