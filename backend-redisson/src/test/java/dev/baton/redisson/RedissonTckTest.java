package dev.baton.redisson;

import dev.baton.spi.BackendProvider;
import dev.baton.tck.BackendTck;

class RedissonTckTest extends BackendTck {
    @Override
    protected BackendProvider provider() {
        return new RedissonBackendProvider();
    }
}
