package io.quorumlab.etcd.client;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.Compare.CompareResult;
import io.etcd.jetcd.api.Compare.CompareTarget;
import io.etcd.jetcd.api.PutRequest;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import io.etcd.jetcd.api.RequestOp;
import io.etcd.jetcd.api.ResponseOp;
import io.etcd.jetcd.api.TxnRequest;
import io.etcd.jetcd.api.TxnResponse;
import io.etcd.jetcd.api.WatchCreateRequest;
import io.etcd.jetcd.api.WatchRequest;
import io.quorumlab.api.Bytes;
import io.quorumlab.etcd.store.Command;
import io.quorumlab.etcd.store.Command.Range;
import io.quorumlab.etcd.store.Compare;
import io.quorumlab.etcd.store.KeyRange;
import io.quorumlab.etcd.store.KeyValue;
import io.quorumlab.etcd.store.Result;

/** Turns the commands that elections use into etcd's requests, and its responses into results. */
final class Messages {
    private Messages() {}

    static RangeRequest range(Range range) {
        return RangeRequest.newBuilder()
                .setKey(bytes(range.range().key()))
                .setRangeEnd(bytes(range.range().end()))
                .setRevision(range.revision())
                .setLimit(range.limit())
                .setSortTarget(
                        switch (range.sort().field()) {
                            case KEY -> RangeRequest.SortTarget.KEY;
                            case VERSION -> RangeRequest.SortTarget.VERSION;
                            case CREATE_REVISION -> RangeRequest.SortTarget.CREATE;
                            case MOD_REVISION -> RangeRequest.SortTarget.MOD;
                            case VALUE -> RangeRequest.SortTarget.VALUE;
                        })
                .setSortOrder(
                        switch (range.sort().order()) {
                            case NONE -> RangeRequest.SortOrder.NONE;
                            case ASCENDING -> RangeRequest.SortOrder.ASCEND;
                            case DESCENDING -> RangeRequest.SortOrder.DESCEND;
                        })
                .setKeysOnly(range.detail() == Range.Detail.KEYS)
                .setCountOnly(range.detail() == Range.Detail.COUNT)
                .setMinCreateRevision(range.created().min())
                .setMaxCreateRevision(range.created().max())
                .setMinModRevision(range.modified().min())
                .setMaxModRevision(range.modified().max())
                .build();
    }

    static TxnRequest txn(Command.Txn txn) {
        TxnRequest.Builder request = TxnRequest.newBuilder();
        txn.conditions().forEach(compare -> request.addCompare(condition(compare)));
        txn.then().forEach(op -> request.addSuccess(op(op)));
        txn.otherwise().forEach(op -> request.addFailure(op(op)));
        return request.build();
    }

    static WatchRequest watch(KeyRange range, long fromRevision) {
        return WatchRequest.newBuilder()
                .setCreateRequest(WatchCreateRequest.newBuilder()
                        .setKey(bytes(range.key()))
                        .setRangeEnd(bytes(range.end()))
                        .setStartRevision(fromRevision))
                .build();
    }

    static Result keys(RangeResponse response) {
        return new Result.Keys(
                response.getHeader().getRevision(),
                response.getKvsList().stream().map(Messages::pair).toList(),
                response.getMore(),
                response.getCount());
    }

    static Result branch(TxnResponse response) {
        return new Result.Branch(
                response.getHeader().getRevision(),
                response.getSucceeded(),
                response.getResponsesList().stream().map(Messages::result).toList());
    }

    static IllegalArgumentException unsupported(Object what) {
        return new IllegalArgumentException("this client sends only what elections need, and not " + what);
    }

    private static RequestOp op(Command.Op op) {
        if (op instanceof Range range) {
            return RequestOp.newBuilder().setRequestRange(range(range)).build();
        }
        if (op instanceof Command.Put put && put.equals(new Command.Put(put.key(), put.value(), put.lease()))) {
            return RequestOp.newBuilder()
                    .setRequestPut(PutRequest.newBuilder()
                            .setKey(bytes(put.key()))
                            .setValue(bytes(put.value()))
                            .setLease(put.lease()))
                    .build();
        }
        throw unsupported(op);
    }

    private static io.etcd.jetcd.api.Compare.Builder condition(Compare compare) {
        if (compare.operator() != Compare.Operator.EQUAL || !compare.range().isSingle()) {
            throw unsupported(compare);
        }
        var equal = io.etcd.jetcd.api.Compare.newBuilder()
                .setKey(bytes(compare.range().key()))
                .setResult(CompareResult.EQUAL);
        return switch (compare.target()) {
            case VERSION -> equal.setTarget(CompareTarget.VERSION).setVersion(compare.number());
            case CREATE_REVISION -> equal.setTarget(CompareTarget.CREATE).setCreateRevision(compare.number());
            case MOD_REVISION -> equal.setTarget(CompareTarget.MOD).setModRevision(compare.number());
            case VALUE, LEASE -> throw unsupported(compare);
        };
    }

    private static Result result(ResponseOp op) {
        return op.hasResponseRange()
                ? keys(op.getResponseRange())
                : new Result.Stored(op.getResponsePut().getHeader().getRevision(), null);
    }

    private static KeyValue pair(io.etcd.jetcd.api.KeyValue pair) {
        return new KeyValue(
                Bytes.wrap(pair.getKey().toByteArray()),
                Bytes.wrap(pair.getValue().toByteArray()),
                pair.getCreateRevision(),
                pair.getModRevision(),
                pair.getVersion(),
                pair.getLease());
    }

    private static ByteString bytes(Bytes bytes) {
        return ByteString.copyFrom(bytes.buffer());
    }
}
