package io.quorumlab.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.internal.storage.Lineage.Boot;
import org.junit.jupiter.api.Test;

class LineageTest {
    private static final long FOLDER = 42;

    /** Its first boot synced 10 groups, and its second has synced 5 more. */
    private final Lineage lineage = Lineage.first(FOLDER, new Boot(100, 0)).then(new Boot(200, 10));

    @Test
    void itHoldsAllThatWasEverSeenOfIt() {
        assertThat(lineage.lossSince(new Sighting(FOLDER, 1, 100, 0), 15)).isEmpty();
        assertThat(lineage.lossSince(new Sighting(FOLDER, 1, 100, 10), 15)).isEmpty();
        assertThat(lineage.lossSince(new Sighting(FOLDER, 2, 200, 15), 15)).isEmpty();
    }

    @Test
    void anotherFolderOrAnotherBootIsALoss() {
        assertThat(lineage.lossSince(new Sighting(43, 1, 100, 0), 15)).isPresent();
        assertThat(lineage.lossSince(new Sighting(FOLDER, 2, 201, 10), 15)).isPresent();
        assertThat(lineage.lossSince(new Sighting(FOLDER, 3, 300, 10), 15)).isPresent();
    }

    @Test
    void groupsOfALaterBootDoNotMakeUpForLostOnes() {
        assertThat(lineage.lossSince(new Sighting(FOLDER, 1, 100, 11), 15)).isPresent();
        assertThat(lineage.lossSince(new Sighting(FOLDER, 2, 200, 16), 15)).isPresent();
    }

    @Test
    void aBootTooOldToBeKeptIsStillHeldToItsGroups() {
        Lineage looping = lineage;
        for (int boot = 0; boot < 2 * Lineage.KEPT_BOOTS; boot++) {
            looping = looping.then(new Boot(boot, 15));
        }

        assertThat(looping.boots()).hasSize(Lineage.KEPT_BOOTS);
        assertThat(looping.lossSince(new Sighting(FOLDER, 2, 200, 15), 15)).isEmpty();
        assertThat(looping.lossSince(new Sighting(FOLDER, 2, 200, 16), 15)).isPresent();
    }
}
