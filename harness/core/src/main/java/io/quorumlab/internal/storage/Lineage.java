package io.quorumlab.internal.storage;

import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;
import io.quorumlab.spi.MalformedException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * A data folder's identity and its latest boots. A boot count alone would not expose a restored copy, which passes any
 * count if it is restarted often enough. So each boot is kept with a nonce, and with the size of the log that it found.
 *
 * @param folder random, and drawn at the first boot
 * @param bootCount how many boots there have been, which is the number of the last in {@code boots}
 * @param boots the oldest first; never empty
 */
public record Lineage(long folder, long bootCount, List<Boot> boots) {
    static final int KEPT_BOOTS = 1000;

    /** One start of the node, and how many groups its log then had. */
    public record Boot(long nonce, long groups) {}

    public static Lineage first(long folder, Boot boot) {
        return new Lineage(folder, 1, List.of(boot));
    }

    public Lineage then(Boot boot) {
        List<Boot> kept = new ArrayList<>(boots.subList(boots.size() < KEPT_BOOTS ? 0 : 1, boots.size()));
        kept.add(boot);
        return new Lineage(folder, bootCount + 1, List.copyOf(kept));
    }

    /** The folder as it was at the start of its latest boot. */
    public Sighting atBoot() {
        Boot latest = boots.get(boots.size() - 1);
        return new Sighting(folder, bootCount, latest.nonce(), latest.groups());
    }

    /**
     * Why this folder, whose log has {@code groups} now, can't hold all that the one in {@code seen} did. The words follow
     * "n1 saw it in boot 2".
     */
    public Optional<String> lossSince(Sighting seen, long groups) {
        if (seen.folder() != folder) {
            return Optional.of("as folder " + name(seen.folder()) + ", but it is now " + name(folder)
                    + ", so it was wiped or swapped");
        }
        // Negative if that boot is too old to be kept. The oldest that is kept then bounds what it can have synced.
        long position = seen.boot() - bootCount + boots.size() - 1;
        if (position >= boots.size()
                || (position >= 0 && boots.get((int) position).nonce() != seen.nonce())) {
            return Optional.of("but it has no record of that boot, so it was restored from a copy");
        }
        long kept = position == boots.size() - 1
                ? groups
                : boots.get((int) Math.max(0, position + 1)).groups();
        return kept >= seen.groups()
                ? Optional.empty()
                : Optional.of("with " + seen.groups() + " synced groups, but it came back with " + kept
                        + ", so it lost its tail or was restored from a copy");
    }

    /** A folder's identity as people see it. */
    public static String name(long folder) {
        return HexFormat.of().toHexDigits(folder);
    }

    public void encode(Encoder out) {
        out.number(folder).number(bootCount).number(boots.size());
        boots.forEach(boot -> out.number(boot.nonce()).number(boot.groups()));
    }

    public static Lineage decode(Decoder in) {
        long folder = in.number();
        long bootCount = in.number();
        int kept = in.count();
        if (kept < 1 || kept > Math.min(bootCount, KEPT_BOOTS)) {
            throw new MalformedException(kept + " boots are listed, of " + bootCount);
        }
        List<Boot> boots = new ArrayList<>();
        while (boots.size() < kept) {
            boots.add(new Boot(in.number(), in.number()));
        }
        return new Lineage(folder, bootCount, List.copyOf(boots));
    }
}
