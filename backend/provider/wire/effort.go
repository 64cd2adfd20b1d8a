package wire

import (
	"slices"

	"hermes/backend/config"
)

func (d Dialect) levels() []string {
	switch {
	case d.NoLevels:
		return nil
	case d.Levels == nil:
		return []string{"none", "low", "medium", "high"}
	}
	return d.Levels
}

// level returns the server's nearest level to effort, or "" to send none. A
// missing level is rounded towards high, which every reasoning model has.
func (d Dialect) level(effort string) string {
	all, taken := config.Efforts, d.levels()
	i := slices.Index(all, effort)
	if i < 0 || len(taken) == 0 {
		return ""
	}
	for high := slices.Index(all, "high"); i != high && !slices.Contains(taken, all[i]); {
		if i < high {
			i++
		} else {
			i--
		}
	}
	return all[i]
}

// RefuseEffort records that the server rejected the level sent for effort. An
// outer level gives way to its neighbour. A server that rejects a middle one
// has no levels at all.
func (d *Dialect) RefuseEffort(effort string) {
	switch sent := d.level(effort); sent {
	case "low", "medium", "high":
		d.NoLevels = true
	default:
		d.Levels = slices.DeleteFunc(slices.Clone(d.levels()), func(l string) bool { return l == sent })
	}
}

// thinkingBudget gives the tokens for a model that takes a budget, or 0 for no
// thinking. Half of the allowance is always left for the answer.
func thinkingBudget(level string, maxTokens int) int {
	const smallest = 1024 // the Messages format rejects less
	budgets := map[string]int{"low": 4000, "medium": 10000, "high": 24000}
	if budget := min(budgets[level], maxTokens/2); budget >= smallest {
		return budget
	}
	return 0
}
