package io.quorumlab.vertx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.ReadMode;
import io.quorumlab.api.SnapshotPolicy;
import io.quorumlab.api.StateMachine;
import io.quorumlab.etcd.store.CoordinationStore;
import io.quorumlab.internal.storage.Inspection;
import io.quorumlab.internal.vertx.FreePorts;
import io.quorumlab.internal.vertx.host.FileFolder;
import io.quorumlab.kv.KvCommand;
import io.quorumlab.kv.KvStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A start with the wrong application, or in the wrong folder, harms nothing. */
@Timeout(120)
class DataFolderTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "kv, log, etcd, 6 of the 6 commands",
        "kv, snapshot, etcd, its snapshot doesn't decode",
        "etcd, log, kv, 6 of the 6 commands",
        "etcd, snapshot, kv, its snapshot doesn't decode"
    })
    void formatOneIsMigratedOnlyByItsOwnApplication(String own, String kind, String other, String evidence)
            throws IOException {
        copyFixture(own + "-" + kind);
        assertRefused(member(), machine(other), "doesn't belong to the application '" + other + "': " + evidence);
        assertThat(inspect().format()).isEqualTo(1);

        StateMachine machine = machine(own);
        ClusterMember member = member().start(machine).await();
        FixtureCluster.done(member.read(Bytes.EMPTY, ReadMode.LOG));
        member.close().await();
        if (machine instanceof KvStore store) {
            assertThat(List.of(0, 5)).allMatch(i -> Bytes.utf8("value " + i).equals(store.get(Bytes.utf8("key " + i))));
        } else {
            assertThat(((CoordinationStore) machine).state().revision()).isEqualTo(7);
        }
        assertThat(inspect().format()).isEqualTo(2);
        assertRefused(member(), machine(other), "belongs to the application '" + own + "', not to");
    }

    @Test
    void anApplicationThatCannotTellWhoseTheLogIsDoesNotClaimIt() throws IOException {
        copyFixture("kv-log");
        member().start(new Indifferent("orders")).await().close().await();
        assertThat(inspect().application()).isEmpty();
        member().start(new KvStore()).await().close().await();
        assertThat(inspect().application()).contains("kv");
    }

    @Test
    void aNewFolderKnowsItsApplicationBeforeAnyWrite() throws IOException {
        member().firstBoot(true).start(new KvStore()).await().close().await();
        assertRefused(member(), new CoordinationStore(), "'kv', not to the application 'etcd'");
        assertRefused(member(), new Indifferent(""), "'kv', not to a state machine without a name");
    }

    @Test
    void aMissingSnapshotIsRefusedBeforeTheMigration() throws IOException {
        copyFixture("kv-snapshot");
        Files.delete(folder.resolve("snapshot-0000000000000005-0000000000000001"));
        assertRefused(member(), new KvStore(), "snapshot-0000000000000005-0000000000000001 is missing");
    }

    @Test
    void aFolderThatHasLostItsFoundersIsRefused() throws IOException {
        member().firstBoot(true).start(new KvStore()).await().close().await();
        Files.delete(folder.resolve("founders"));
        assertRefused(member(), new KvStore(), "founders is missing");
    }

    @Test
    void aSegmentOfFormatOneThatIsCutBetweenFramesIsRefused() throws IOException {
        copyFixture("kv-log");
        Path segment = folder.resolve("log-0000000000000001");
        Files.write(segment, Arrays.copyOf(Files.readAllBytes(segment), 2048));
        assertRefused(member(), new KvStore(), "cut to 2048 bytes");
        assertThatThrownBy(this::inspect).hasMessageContaining("cut to 2048 bytes");
    }

    @Test
    void aUsersFilesOutliveAFirstBootSnapshotsAndARecovery() throws IOException {
        List<String> names = List.of("notes.tmp", "log.tmp", "founders.tmp", "snapshot-of-mine", "log-2026");
        for (String name : names) {
            Files.writeString(folder.resolve(name), name);
        }
        for (boolean isNew : List.of(true, false)) {
            ClusterMember member = member().firstBoot(isNew)
                    .snapshots(new SnapshotPolicy(2, 1 << 20, 1 << 10))
                    .start(new KvStore())
                    .await();
            for (int i = 0; i < 20; i++) {
                FixtureCluster.done(member.submit(new KvCommand.Put(Bytes.utf8("k"), Bytes.utf8("v")).encode()));
            }
            member.close().await();
        }
        assertThat(inspect().recovered().snapshot().index()).isPositive();
        names.forEach(name -> assertThat(folder.resolve(name)).hasContent(name));
    }

    @Test
    void aFirstBootIsRefusedWhereItWouldReplaceAFile() throws IOException {
        Files.writeString(folder.resolve("application"), "Dear Sir or Madam");
        assertRefused(member().firstBoot(true), new KvStore(), "holds [application]");
    }

    private MemberBuilder member() {
        return ClusterMember.builder("raft", "fixture", 1)
                .founder(1, FreePorts.next())
                .folder(folder)
                .timeout(Duration.ofMinutes(1));
    }

    private static StateMachine machine(String application) {
        return application.equals("kv") ? new KvStore() : new CoordinationStore();
    }

    private Inspection inspect() throws IOException {
        return FileFolder.inspect(folder).orElseThrow();
    }

    private void assertRefused(MemberBuilder member, StateMachine machine, String message) throws IOException {
        Map<Path, Bytes> before = contents();
        assertThatThrownBy(() -> member.start(machine).await()).hasMessageContaining(message);
        assertThat(contents()).isEqualTo(before);
    }

    private Map<Path, Bytes> contents() throws IOException {
        Map<Path, Bytes> contents = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(each -> !each.endsWith("lock")).toList()) {
                contents.put(file, Bytes.wrap(Files.readAllBytes(file)));
            }
        }
        return contents;
    }

    private void copyFixture(String name) throws IOException {
        OldFoldersTest.copy(Path.of("src/test/folders/format-1-applications", name, "n1"), folder);
    }
}
