package dev.baton.cdi.quarkus;

import dev.baton.cdi.cases.ListenerCases;
import io.quarkus.test.junit.QuarkusTest;

@QuarkusTest
class QuarkusListenerTest extends ListenerCases {}
