/** Makes the Baton bean from MicroProfile Config. */
@NullMarked
package dev.baton.cdi.internal.client;

import org.jspecify.annotations.NullMarked;
