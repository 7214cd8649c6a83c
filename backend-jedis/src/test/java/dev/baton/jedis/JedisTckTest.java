package dev.baton.jedis;

import dev.baton.spi.BackendProvider;
import dev.baton.tck.BackendTck;

class JedisTckTest extends BackendTck {
    @Override
    protected BackendProvider provider() {
        return new JedisBackendProvider();
    }
}
