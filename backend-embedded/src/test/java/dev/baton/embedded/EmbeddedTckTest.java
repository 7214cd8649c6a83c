package dev.baton.embedded;

import dev.baton.spi.BackendProvider;
import dev.baton.tck.BackendTck;

class EmbeddedTckTest extends BackendTck {
    @Override
    protected BackendProvider provider() {
        return new EmbeddedBackendProvider();
    }
}
