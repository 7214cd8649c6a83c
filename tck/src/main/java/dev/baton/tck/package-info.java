/** The compatibility kit. A backend's author extends {@code BackendTck}. Sub-packages are internal, and may change. */
@NullMarked
package dev.baton.tck;

import org.jspecify.annotations.NullMarked;
