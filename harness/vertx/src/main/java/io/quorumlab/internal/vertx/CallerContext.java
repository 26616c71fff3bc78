package io.quorumlab.internal.vertx;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.internal.ContextInternal;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/** Futures that complete on the calling thread's Vert.x context, if it has one. */
public final class CallerContext {
    private CallerContext() {}

    public static <T> Promise<T> promise() {
        Context context = Vertx.currentContext();
        return context == null ? Promise.promise() : ((ContextInternal) context).promise();
    }

    public static <T> Future<T> future(CompletionStage<T> stage) {
        Promise<T> promise = promise();
        stage.whenComplete((result, failure) ->
                promise.complete(result, failure instanceof CompletionException ? failure.getCause() : failure));
        return promise.future();
    }
}
