package io.quorumlab.testkit.plant;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.spi.Application;
import io.quorumlab.spi.KeyValueView;
import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Workload;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.function.Supplier;

/** An application whose state machine comes back empty from a snapshot. */
record Amnesiac(Application application) implements Application {
    @Override
    public String name() {
        return application.name();
    }

    @Override
    public Supplier<Application.Operation> operations(Workload workload, Rng random) {
        return application.operations(workload, random);
    }

    @Override
    public Optional<KeyValueView> keyValueView() {
        return application.keyValueView();
    }

    @Override
    public StateMachine newStateMachine() {
        StateMachine machine = application.newStateMachine();
        return new StateMachine() {
            @Override
            public Bytes apply(Bytes command) {
                return machine.apply(command);
            }

            @Override
            public Bytes query(Bytes query) {
                return machine.query(query);
            }

            @Override
            public Capture capture() {
                return machine.capture();
            }

            @Override
            public void restore(InputStream in) throws IOException {
                application.newStateMachine().restore(in);
            }
        };
    }
}
