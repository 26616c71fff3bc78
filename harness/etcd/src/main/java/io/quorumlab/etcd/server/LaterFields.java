package io.quorumlab.etcd.server;

import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import io.etcd.jetcd.api.Compare;
import io.etcd.jetcd.api.MemberListRequest;
import io.etcd.jetcd.api.StatusResponse;
import io.etcd.jetcd.api.WatchCreateRequest;
import io.etcd.jetcd.api.WatchResponse;
import java.util.List;

/** The fields of etcd's API that the library's message classes lack, by their numbers. */
final class LaterFields {
    private LaterFields() {}

    static boolean comparesLease(Compare compare) {
        return compare.getTargetValue() == 4;
    }

    static long lease(Compare compare) {
        return number(compare, 8);
    }

    static long watchId(WatchCreateRequest request) {
        return number(request, 7);
    }

    static boolean takesFragments(WatchCreateRequest request) {
        return number(request, 8) != 0;
    }

    static boolean isLinearizable(MemberListRequest request) {
        return number(request, 1) != 0;
    }

    static WatchResponse.Builder asFragment(WatchResponse.Builder response) {
        return response.setUnknownFields(field(7, 1));
    }

    static StatusResponse.Builder withQuota(StatusResponse.Builder response, long bytes) {
        return response.setUnknownFields(field(12, bytes));
    }

    private static UnknownFieldSet field(int number, long value) {
        return UnknownFieldSet.newBuilder()
                .addField(
                        number,
                        UnknownFieldSet.Field.newBuilder().addVarint(value).build())
                .build();
    }

    private static long number(Message message, int field) {
        List<Long> values = message.getUnknownFields().getField(field).getVarintList();
        return values.isEmpty() ? 0 : values.get(values.size() - 1);
    }
}
