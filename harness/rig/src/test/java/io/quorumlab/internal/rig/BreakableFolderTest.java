package io.quorumlab.internal.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.host.Folder;
import io.quorumlab.internal.vertx.host.NodeVerticle;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BreakableFolderTest {
    @TempDir
    Path path;

    @Test
    void aKillKeepsUnsyncedWritesAndALaterPowerCutTakesThemOffTheRealFile() throws IOException {
        BreakableFolder machine = new BreakableFolder(path);
        BreakableFolder.Mount mount = machine.mount();
        NodeVerticle.Storage storage = mount.open();
        Folder.File file = storage.folder().open("draft");
        file.write(0, Bytes.utf8("synced"));
        file.sync();
        file.write(4, Bytes.utf8("hronous"));
        file.zero(0, 1);
        file.write(0, Bytes.utf8("S"));
        storage.folder().rename("draft", "final");
        mount.end();
        assertThatThrownBy(file::sync).isInstanceOf(IOException.class);
        storage.release().close();

        assertThat(path.resolve("final")).hasContent("Synchronous");
        machine.loseUnsynced();
        assertThat(path.resolve("final")).hasContent("synced");
    }
}
