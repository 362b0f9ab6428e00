/* What the public ways to look into a report have in common. */
#pragma once

#include "report/report.h"

/* The audit that a report speaks for: the later one if it has two, and NULL if it has none. The
 * report owns it. */
const Audit *eh_latest_audit(const eh_report *report);
