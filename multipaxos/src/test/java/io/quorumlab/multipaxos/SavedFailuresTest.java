package io.quorumlab.multipaxos;

import io.quorumlab.testkit.SavedFailures;
import org.junit.jupiter.api.Test;

/** What the bug hunter has found, shrunk. */
class SavedFailuresTest {
    @Test
    void acceptorsThatHaveReportedDoNotPreemptACandidateThatIsStillReadingPages() {
        SavedFailures.assertFixed(new MultiPaxos(), "failures/long-promise-preempted.yaml");
    }

    @Test
    void aLostAnswerToAResentAcceptDoesNotHoldTheWindow() {
        SavedFailures.assertFixed(new MultiPaxos(), "failures/resent-accept-unanswered.yaml");
    }

    @Test
    void twoLeadersDoNotOutbidEachOtherWhileLongAcceptsAreInTransit() {
        SavedFailures.assertFixed(new MultiPaxos(), "failures/busy-links-pass-for-loyalty.yaml");
    }

    @Test
    void aLearnerKeepsItsSourceWhileALongAcceptArrives() {
        SavedFailures.assertFixed(new MultiPaxos(), "failures/snapshot-source-flaps.yaml");
    }

    @Test
    void aCampaignAfterTheWinIsNoDetection() {
        SavedFailures.assertFixed(new MultiPaxos(), "failures/campaign-after-the-win.yaml");
    }
}
