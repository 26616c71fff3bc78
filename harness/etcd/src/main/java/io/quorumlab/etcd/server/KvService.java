package io.quorumlab.etcd.server;

import com.google.protobuf.Message;
import io.etcd.jetcd.api.DeleteRangeRequest;
import io.etcd.jetcd.api.PutRequest;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RequestOp;
import io.etcd.jetcd.api.TxnRequest;
import io.quorumlab.etcd.store.Command;
import io.quorumlab.etcd.store.Result;
import io.vertx.core.Future;
import java.util.List;
import java.util.stream.Stream;

/** Range, Put, DeleteRange and Txn. */
record KvService(Backend backend, ClusterView view) {
    void addTo(Routes routes) {
        routes.unary("KV/Range", RangeRequest.parser(), this::range);
        routes.unary("KV/Put", PutRequest.parser(), this::put);
        routes.unary("KV/DeleteRange", DeleteRangeRequest.parser(), this::delete);
        routes.unary("KV/Txn", TxnRequest.parser(), this::txn);
    }

    private Future<Message> range(RangeRequest request) {
        return read(Requests.range(request), request.getSerializable(), request.getSerializedSize())
                .map(result ->
                        Responses.range(Backend.expect(Result.Keys.class, result), view.header(result.revision())));
    }

    private Future<Message> put(PutRequest request) {
        return backend.write(Requests.put(request))
                .map(result ->
                        Responses.put(Backend.expect(Result.Stored.class, result), view.header(result.revision())));
    }

    private Future<Message> delete(DeleteRangeRequest request) {
        return backend.write(Requests.delete(request))
                .map(result ->
                        Responses.delete(Backend.expect(Result.Deleted.class, result), view.header(result.revision())));
    }

    private Future<Message> txn(TxnRequest request) {
        Command.Txn txn = Requests.txn(request);
        return (txn.isReadOnly() ? read(txn, isSerializable(request), request.getSerializedSize()) : backend.write(txn))
                .map(result ->
                        Responses.txn(Backend.expect(Result.Branch.class, result), view.header(result.revision())));
    }

    private Future<Result> read(Command command, boolean serializable, int requestBytes) {
        return (serializable ? backend.serializable(requestBytes) : backend.linearizable(requestBytes))
                .map(state -> state.read(command, Call.MAX_RESPONSE_BYTES));
    }

    /** Only if it has reads and each of them asks for that. */
    private static boolean isSerializable(TxnRequest request) {
        List<RequestOp> ops = Stream.concat(request.getSuccessList().stream(), request.getFailureList().stream())
                .toList();
        return !ops.isEmpty()
                && ops.stream().allMatch(op -> op.getRequestRange().getSerializable());
    }
}
