package io.quorumlab.internal.storage;

import io.quorumlab.spi.Decoder;
import io.quorumlab.spi.Encoder;

/**
 * How far a data folder had come when a peer last heard from it.
 *
 * @param folder the folder's random identity
 * @param boot counts from 1
 * @param nonce drawn at that boot. A restored copy counts its boots again, and draws other nonces.
 * @param groups how many groups of its log were durable. Unlike an index, this never falls: a truncation is one more group.
 */
public record Sighting(long folder, long boot, long nonce, long groups) {
    public Sighting withGroups(long durable) {
        return new Sighting(folder, boot, nonce, durable);
    }

    public boolean isOfSameBoot(Sighting other) {
        return folder == other.folder && boot == other.boot && nonce == other.nonce;
    }

    public void encode(Encoder out) {
        out.number(folder).number(boot).number(nonce).number(groups);
    }

    public static Sighting decode(Decoder in) {
        return new Sighting(in.number(), in.number(), in.number(), in.number());
    }
}
