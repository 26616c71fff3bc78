package io.quorumlab.etcd.server;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.WatchCreateRequest;
import io.etcd.jetcd.api.WatchCreateRequest.FilterType;
import io.etcd.jetcd.api.WatchRequest;
import io.etcd.jetcd.api.WatchResponse;
import io.quorumlab.etcd.store.Event;
import io.quorumlab.etcd.store.Failure;
import io.quorumlab.etcd.store.KeyRange;
import io.quorumlab.etcd.store.Watcher;
import io.quorumlab.etcd.store.Watches;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One Watch call, and the watches that its client has opened on it. */
final class WatchStream {
    /** The id in a response that is about no one watch. */
    private static final long NO_WATCH = -1;

    private static final int FRAGMENT_BYTES = 1536 << 10;
    private static final ByteString LOWEST_KEY = ByteString.copyFrom(new byte[1]);

    private final Call call;
    private final WatchService service;
    private final Map<Long, Subscription> subscriptions = new LinkedHashMap<>();
    private long nextId;
    private boolean wantsProgress;

    WatchStream(Call call, WatchService service) {
        this.call = call;
        this.service = service;
    }

    void onRequest(WatchRequest request) {
        if (request.hasCreateRequest()) {
            create(request.getCreateRequest());
        } else if (request.hasCancelRequest()) {
            long id = request.getCancelRequest().getWatchId();
            if (remove(id)) {
                call.send(response(id, service.revision()).setCanceled(true).build());
            }
        } else if (request.hasProgressRequest() && !subscriptions.isEmpty()) {
            wantsProgress = true;
            service.awaitProgress(this);
        }
    }

    /** Answers a request for progress, once no event up to the revision that it names is still to come. Returns whether done. */
    boolean answerProgress(long revision) {
        if (wantsProgress && subscriptions.values().stream().allMatch(open -> open.hasReached(revision))) {
            wantsProgress = false;
            call.send(response(NO_WATCH, revision).build());
        }
        return !wantsProgress;
    }

    /** Tells the watches that asked for it, and have had no event since the last time, how far they have come. */
    void notifyProgress(long revision) {
        for (Subscription open : List.copyOf(subscriptions.values())) {
            if (open.notifies && open.isQuiet && open.hasReached(revision) && call.isReady()) {
                call.send(response(open.id, revision).build());
            }
            open.isQuiet = true;
        }
    }

    void close() {
        List.copyOf(subscriptions.keySet()).forEach(this::remove);
    }

    private void create(WatchCreateRequest request) {
        KeyRange range =
                Requests.keys(request.getKey().isEmpty() ? LOWEST_KEY : request.getKey(), request.getRangeEnd());
        long revision = service.revision();
        long id = LaterFields.watchId(request);
        if (request.getStartRevision() < 0) {
            refuse(EtcdError.of(Failure.COMPACTED).text);
        } else if (range.isEmpty()) {
            refuse("mvcc: watcher range is empty");
        } else if (id != 0 && subscriptions.containsKey(id)) {
            refuse("mvcc: duplicate watch ID provided on the WatchStream");
        } else if (!service.reserve(range)) {
            refuse(EtcdError.busy().text);
        } else {
            Subscription opened = new Subscription(id == 0 ? freeId() : id, range, revision, request);
            subscriptions.put(opened.id, opened);
            call.send(response(opened.id, revision).setCreated(true).build());
        }
    }

    private void refuse(String reason) {
        call.send(response(NO_WATCH, service.revision())
                .setCreated(true)
                .setCanceled(true)
                .setCancelReason(reason)
                .build());
    }

    private long freeId() {
        while (subscriptions.containsKey(nextId)) {
            nextId++;
        }
        return nextId++;
    }

    private boolean remove(long id) {
        Subscription removed = subscriptions.remove(id);
        if (removed != null) {
            removed.watch.cancel();
            service.release(removed.range);
        }
        return removed != null;
    }

    private WatchResponse.Builder response(long id, long revision) {
        return WatchResponse.newBuilder().setHeader(service.header(revision)).setWatchId(id);
    }

    private final class Subscription implements Watcher {
        final long id;
        final KeyRange range;

        /** A client resumes after the last revision that it was told of, so progress below this would rewind its watch. */
        final long leastProgress;

        final boolean wantsPuts;
        final boolean wantsDeletes;
        final boolean wantsPrevious;
        final boolean takesFragments;
        final boolean notifies;
        final Watches.Watch watch;
        boolean isQuiet = true;

        Subscription(long id, KeyRange range, long createdAt, WatchCreateRequest request) {
            long start = request.getStartRevision();
            this.id = id;
            this.range = range;
            this.leastProgress = start == 0 ? createdAt : start;
            this.wantsPuts = !request.getFiltersList().contains(FilterType.NOPUT);
            this.wantsDeletes = !request.getFiltersList().contains(FilterType.NODELETE);
            this.wantsPrevious = request.getPrevKv();
            this.takesFragments = LaterFields.takesFragments(request);
            this.notifies = request.getProgressNotify();
            this.watch = service.watch(range, start == 0 ? createdAt + 1 : start, this);
        }

        /** Whether it may be told that it has seen everything through the revision that {@link Watches} has come to. */
        boolean hasReached(long revision) {
            return watch.isCurrent() && revision >= leastProgress;
        }

        @Override
        public boolean isReady() {
            return call.isReady();
        }

        @Override
        public void onEvents(long revision, List<Event> events) {
            List<io.etcd.jetcd.api.Event> wanted = events.stream()
                    .filter(event -> event.isDelete() ? wantsDeletes : wantsPuts)
                    .map(event -> Responses.event(event, wantsPrevious))
                    .toList();
            if (wanted.stream().mapToLong(event -> event.getSerializedSize()).sum() > Call.MAX_RESPONSE_BYTES) {
                end(response(id, revision).setCancelReason("the events of one revision are larger than 32 MiB"));
            } else if (!wanted.isEmpty()) {
                isQuiet = false;
                send(revision, wanted);
            }
        }

        @Override
        public void onCompacted(long oldestRevision) {
            end(response(id, service.revision()).setCompactRevision(oldestRevision));
        }

        private void send(long revision, List<io.etcd.jetcd.api.Event> events) {
            WatchResponse.Builder part = response(id, revision);
            long bytes = 0;
            for (io.etcd.jetcd.api.Event event : events) {
                if (takesFragments && bytes > 0 && bytes + event.getSerializedSize() > FRAGMENT_BYTES) {
                    call.send(LaterFields.asFragment(part).build());
                    part = response(id, revision);
                    bytes = 0;
                }
                part.addEvents(event);
                bytes += event.getSerializedSize();
            }
            call.send(part.build());
        }

        private void end(WatchResponse.Builder last) {
            remove(id);
            call.send(last.setCanceled(true).build());
        }
    }
}
