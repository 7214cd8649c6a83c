/** What the API shares with core. Not for applications: it changes without notice. */
@NullMarked
package dev.baton.internal;

import org.jspecify.annotations.NullMarked;
