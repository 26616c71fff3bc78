package io.quorumlab.internal.spec.file;

import io.quorumlab.api.InputException;
import io.quorumlab.internal.config.Place;

/** A protocol was asked for something that it doesn't declare. Where nobody named that protocol, others can go on. */
public final class MissingCapabilityException extends InputException {
    private static final long serialVersionUID = 1;

    private final transient Place place;
    private final String problem;

    MissingCapabilityException(Place place, String problem, String suggestion) {
        super(place.message(problem, suggestion));
        this.place = place;
        this.problem = problem;
    }

    public Place place() {
        return place;
    }

    /** A clause, without a full stop. */
    public String problem() {
        return problem;
    }
}
