package bridge

import (
	"time"

	"hermes/backend/insight"
)

// Insights reports on the use of the last so many days.
func (s *Sessions) Insights(days int) (insight.Report, error) {
	return insight.Gather(s.ctx, s.engine.Store, time.Now(), days, "")
}
