package io.quorumlab.internal.trial.load;

import io.quorumlab.api.Bytes;
import io.quorumlab.api.StateMachine;
import io.quorumlab.spi.Application;
import io.quorumlab.spi.Rng;
import io.quorumlab.spi.Workload;
import java.util.function.Supplier;

/** A workload moved into a namespace, so that it starts from an empty state and overwrites nobody's data. */
public record ConfinedApplication(Application application, Namespace namespace) implements Application {
    @Override
    public String name() {
        return application.name();
    }

    @Override
    public StateMachine newStateMachine() {
        return application.newStateMachine();
    }

    @Override
    public boolean isRefusal(Bytes result) {
        return application.isRefusal(result);
    }

    @Override
    public Supplier<Operation> operations(Workload workload, Rng random) {
        Supplier<Operation> operations = application.operations(workload, random);
        return () -> {
            Operation operation = operations.get();
            if (operation instanceof QueryThenCommand both) {
                return new QueryThenCommand(namespace.confine(both.query()), namespace.confine(both.command()));
            }
            return operation instanceof Query query
                    ? new Query(namespace.confine(query.query()))
                    : new Command(namespace.confine(((Command) operation).command()));
        };
    }
}
