package io.quorumlab.internal.spec.file;

import io.quorumlab.internal.config.Mapping;
import io.quorumlab.internal.config.Names;
import io.quorumlab.internal.config.Scalar;
import io.quorumlab.internal.config.Units;
import io.quorumlab.internal.config.Value;
import io.quorumlab.internal.fault.Fault;
import io.quorumlab.internal.fault.FaultStep;
import io.quorumlab.internal.fault.Target;
import io.quorumlab.internal.fault.Trigger;
import java.util.List;

/** Writes the steps of a fault plan. */
final class FaultWriter {
    private FaultWriter() {}

    static Mapping write(FaultStep step) {
        Mapping written = Mapping.EMPTY.with("at", Units.formatRange(step.earliestNanos(), step.latestNanos()));
        Trigger trigger = step.trigger();
        if (trigger != null) {
            written = written.with("on", trigger(trigger));
        }
        written = written.withAll(fault(step.fault()));
        return step.forNanos() == 0 ? written : written.with("for", Units.formatNanos(step.forNanos()));
    }

    private static Value trigger(Trigger trigger) {
        if (trigger instanceof Trigger.Mark mark) {
            return Mapping.EMPTY.with("mark", mark.name());
        }
        if (trigger instanceof Trigger.Sends sends) {
            return Mapping.EMPTY.with("sends", sends.message());
        }
        return Scalar.of(Names.of((Trigger.Moment) trigger));
    }

    private static Mapping fault(Fault fault) {
        if (fault instanceof Fault.Crash crash) {
            return of(FaultKind.CRASH, crash.target());
        } else if (fault instanceof Fault.Kill kill) {
            return of(FaultKind.KILL, kill.target());
        } else if (fault instanceof Fault.Restart restart) {
            return of(FaultKind.RESTART, restart.target());
        } else if (fault instanceof Fault.Pause pause) {
            return of(FaultKind.PAUSE, pause.target());
        } else if (fault instanceof Fault.Resume resume) {
            return of(FaultKind.RESUME, resume.target());
        } else if (fault instanceof Fault.Isolate isolate) {
            return of(FaultKind.ISOLATE, isolate.target());
        } else if (fault instanceof Fault.Partition partition) {
            return of(FaultKind.PARTITION, TargetFormat.writeGroups(partition.groups()));
        } else if (fault instanceof Fault.Cut cut) {
            return of(FaultKind.CUT, cut.links());
        } else if (fault instanceof Fault.CutOneWay cut) {
            return of(FaultKind.CUT_ONE_WAY, cut.links());
        } else if (fault instanceof Fault.Flap flap) {
            return of(FaultKind.FLAP, flap.links()).with("period", Units.formatNanos(flap.periodNanos()));
        } else if (fault instanceof Fault.Heal heal) {
            return of(FaultKind.HEAL, heal.target());
        } else if (fault instanceof Fault.Reset reset) {
            Mapping written = of(FaultKind.RESET, reset.links());
            return reset.oneEnd() ? written.with("one-end", "true") : written;
        } else if (fault instanceof Fault.Unreliable chances) {
            return of(
                    FaultKind.UNRELIABLE,
                    Mapping.EMPTY
                            .with("drop", Units.formatShare(chances.drop()))
                            .with("duplicate", Units.formatShare(chances.duplicate()))
                            .with("reorder", Units.formatShare(chances.reorder())));
        } else if (fault instanceof Fault.SlowDisk slow) {
            return of(FaultKind.SLOW_DISK, slow.target()).with("by", Units.formatNanos(slow.extraNanos()));
        } else if (fault instanceof Fault.ClockRate clock) {
            return of(FaultKind.CLOCK_RATE, clock.target()).with("rate", Units.formatDecimal(clock.rate()));
        } else if (fault instanceof Fault.Spike spike) {
            return of(FaultKind.SPIKE, Scalar.of(Units.formatDecimal(spike.factor())));
        } else if (fault instanceof Fault.Transfer transfer) {
            return of(FaultKind.TRANSFER, transfer.target());
        }
        return reconfigure((Fault.Reconfigure) fault);
    }

    private static Mapping reconfigure(Fault.Reconfigure change) {
        Target nobody = new Target.Named(0);
        Mapping written = Mapping.EMPTY;
        if (change.addVoters() != 0) {
            written = written.with("add", TargetFormat.writeNodes(change.addVoters()));
        }
        if (change.addLearners() != 0) {
            written = written.with("add-learner", TargetFormat.writeNodes(change.addLearners()));
        }
        return change.remove().equals(nobody) ? written : written.withAll(of(FaultKind.REMOVE, change.remove()));
    }

    private static Mapping of(FaultKind kind, Target target) {
        return of(kind, TargetFormat.write(target));
    }

    private static Mapping of(FaultKind kind, List<Fault.Link> links) {
        return of(kind, TargetFormat.writeLinks(links));
    }

    private static Mapping of(FaultKind kind, Value value) {
        return Mapping.EMPTY.with(kind.key(), value);
    }
}
