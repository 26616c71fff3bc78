package io.quorumlab.kv;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorumlab.api.Bytes;
import io.quorumlab.internal.kv.KvApplication;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class ShardTest {
    private static final int KEYS = 20;

    /** A step from 0 up puts that key, and one below 0 removes it. Keys share just three hashes. */
    @Property(seed = "1", tries = 200)
    void behavesAsAMapEvenWhenHashesCollide(
            @ForAll @Size(max = 200) List<@IntRange(min = -KEYS, max = KEYS - 1) Integer> steps) throws IOException {
        Shard shard = new Shard();
        Map<Integer, Bytes> model = new HashMap<>();
        for (int i = 0; i < steps.size(); i++) {
            int step = steps.get(i);
            if (step >= 0) {
                model.put(step, Bytes.utf8("v" + i));
                shard.put(step % 3, KvApplication.key(step), model.get(step), Long.MAX_VALUE);
            } else {
                model.remove(~step);
                shard.remove(~step % 3, KvApplication.key(~step));
            }
        }

        for (int key = 0; key < KEYS; key++) {
            assertThat(shard.get(key % 3, KvApplication.key(key))).isEqualTo(model.get(key));
        }
        Shard rebuilt = new Shard();
        model.forEach((key, value) -> rebuilt.put(key % 3, KvApplication.key(key), value, Long.MAX_VALUE));
        assertThat(written(shard)).isEqualTo(written(rebuilt));
    }

    private static byte[] written(Shard shard) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        shard.writeTo(out);
        return out.toByteArray();
    }
}
