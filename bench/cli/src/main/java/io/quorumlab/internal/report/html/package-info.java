/** The report and the trace viewer, each one offline file. Java computes all figures, and the scripts only draw. */
@NullMarked
package io.quorumlab.internal.report.html;

import org.jspecify.annotations.NullMarked;
