package io.quorumlab.internal.vertx.net;

import io.netty.bootstrap.ServerBootstrap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerConfig;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.impl.CleanableHttpServer;
import io.vertx.core.http.impl.tcp.TcpHttpServer;
import io.vertx.core.internal.VertxInternal;
import io.vertx.core.internal.VertxWrapper;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.impl.tcp.NetServerBuilder;
import io.vertx.core.spi.transport.Transport;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/**
 * Makes servers that have a {@link ConnectionLimiter}. Vert.x shows a server its connections only after TLS, and shows the
 * listening socket only to its transport, which an embedding application may have chosen. So each server is given a view of
 * Vert.x whose transport adds the limiter.
 */
public final class LimitedServers extends VertxWrapper {
    private final int maxClients;

    public LimitedServers(Vertx vertx, int maxClients) {
        super((VertxInternal) vertx);
        this.maxClients = maxClients;
    }

    public NetServer tcp(NetServerOptions options) {
        return new NetServerBuilder(this, options).build();
    }

    public HttpServer http(HttpServerOptions options) {
        return new CleanableHttpServer(
                delegate,
                new TcpHttpServer(
                        this,
                        new HttpServerConfig(options),
                        options.isSsl() ? options.getSslOptions() : null,
                        options.getSslEngineOptions(),
                        null,
                        false));
    }

    @Override
    public Transport transport() {
        InvocationHandler addLimiter = (proxy, method, arguments) -> {
            if (arguments != null && arguments[arguments.length - 1] instanceof ServerBootstrap listener) {
                listener.handler(new ConnectionLimiter(maxClients));
            }
            return method.invoke(delegate.transport(), arguments);
        };
        return (Transport)
                Proxy.newProxyInstance(Transport.class.getClassLoader(), new Class<?>[] {Transport.class}, addLimiter);
    }
}
