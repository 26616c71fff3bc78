package io.quorumlab.internal.linearizability;

import io.quorumlab.internal.linearizability.Action.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The actions of unknown outcome that nothing proves to have happened. They stay open for ever, so they pile up; here
 * they are grouped by effect, and the search looks at one of each group.
 */
final class IndeterminateOps {
    /** Actions with the same effect, which are used in order of invocation. */
    static final class Group {
        private final List<Action> actions = new ArrayList<>(1);
        private int used;

        /** The first that is not done, if it is open. */
        @Nullable
        Action next(Position position) {
            while (used > 0 && !actions.get(used - 1).done) {
                used--;
            }
            while (used < actions.size() && actions.get(used).done) {
                used++;
            }
            return used < actions.size() && position.isOpen(actions.get(used)) ? actions.get(used) : null;
        }
    }

    /** Equal appends share the first of them as {@code append}. */
    private record Effect(
            Kind kind,
            RegisterValue from,
            RegisterValue to,
            @Nullable Action append) {}

    /** Writes and appends that may lead to a live value. */
    final List<Group> promising = new ArrayList<>();

    /** Writes that are good only for replacing the value. */
    final List<Group> blind = new ArrayList<>();

    private final Map<RegisterValue, List<Group>> steps = new HashMap<>();

    IndeterminateOps(Register register) {
        Map<Effect, Group> groups = new HashMap<>();
        for (Action action : register.actions()) {
            if (action.deadline == Action.NEVER) {
                Action append =
                        action.suffix == null ? null : action.suffix.appends().get(0);
                Effect effect = new Effect(action.kind, action.from, action.to, append);
                groups.computeIfAbsent(effect, unused -> newGroup(action))
                        .actions
                        .add(action);
            }
        }
    }

    List<Group> stepsFrom(RegisterValue value) {
        return steps.getOrDefault(value, List.of());
    }

    private Group newGroup(Action action) {
        Group group = new Group();
        if (action.kind == Kind.STEP) {
            steps.computeIfAbsent(action.from, unused -> new ArrayList<>(1)).add(group);
        } else {
            (action.selfContained ? blind : promising).add(group);
        }
        return group;
    }
}
