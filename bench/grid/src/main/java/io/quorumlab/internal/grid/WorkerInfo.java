package io.quorumlab.internal.grid;

import com.hazelcast.cluster.Member;
import com.hazelcast.config.MemberAttributeConfig;
import io.quorumlab.internal.config.Place;
import io.quorumlab.internal.worker.Build;
import io.quorumlab.internal.worker.Endpoint;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * A worker as others see it, from the attributes of its member.
 *
 * @param id is new when a worker starts again at the same endpoint
 */
record WorkerInfo(UUID id, Endpoint endpoint, Build build, int threads) {
    static MemberAttributeConfig attributes(Build build, int threads) {
        return new MemberAttributeConfig()
                .setAttribute("version", build.version())
                .setAttribute("code", build.code())
                .setAttribute("plugins", build.plugins())
                .setAttribute("threads", Integer.toString(threads));
    }

    static WorkerInfo of(Member member) {
        Map<String, String> given = member.getAttributes();
        return new WorkerInfo(
                member.getUuid(),
                Endpoint.of(member.getSocketAddress()),
                new Build(
                        given.getOrDefault("version", "none"),
                        given.getOrDefault("code", ""),
                        given.getOrDefault("plugins", "")),
                Integer.parseInt(given.getOrDefault("threads", "1")));
    }

    /** Why a process of that build can't work with this one, if it can't. */
    Optional<String> objection(Build own) {
        return own.difference(build).map(difference -> "the worker " + endpoint + " " + difference);
    }

    /** Blames {@code option} if there is an {@link #objection}. */
    void require(Build own, String option) {
        objection(own).ifPresent(objection -> {
            throw Place.of(option)
                    .mistake("refused: " + objection, "Use the same archive and the same --plugin jars everywhere.");
        });
    }
}
