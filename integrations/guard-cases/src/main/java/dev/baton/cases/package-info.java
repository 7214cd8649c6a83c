/** The one table of cases for the guards' annotations, which Spring, Weld and Quarkus each run. */
@NullMarked
package dev.baton.cases;

import org.jspecify.annotations.NullMarked;
