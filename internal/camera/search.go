package camera

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// bestApart returns the highest-scoring items, best first, leaving out any that
// is close to a better one.
func bestApart[T any](items []T, count int, score func(T) float64, near func(a, b T) bool) []T {
	slices.SortFunc(items, func(a, b T) int { return cmp.Compare(score(b), score(a)) })
	var best []T
	for _, item := range items {
		if len(best) == count {
			break
		}
		if !slices.ContainsFunc(best, func(better T) bool { return near(better, item) }) {
			best = append(best, item)
		}
	}
	return best
}

// evolve climbs a rough function. Each generation is drawn round the best of
// the last, with their spread, so the search steps over small bumps at first
// and then follows the ridges. It is a plain form of CMA-ES.
func evolve(random *rand.Rand, start, spread []float64, generations int, score func([]float64) float64) ([]float64, float64) {
	const population, parents, memory = 20, 5, 0.75
	type trial struct {
		at    []float64
		score float64
	}
	n := len(start)
	mean, covariance := slices.Clone(start), newMatrix(n)
	for i := range n {
		covariance[i][i] = square(spread[i])
	}
	best := trial{slices.Clone(start), score(start)}
	trials := make([]trial, population)
	for range generations {
		root := cholesky(covariance)
		for k := range trials {
			at := slices.Clone(mean)
			for j := range n {
				draw := random.NormFloat64()
				for i := j; i < n; i++ {
					at[i] += root[i][j] * draw
				}
			}
			trials[k] = trial{at, score(at)}
		}
		slices.SortFunc(trials, func(a, b trial) int { return cmp.Compare(b.score, a.score) })
		if trials[0].score > best.score {
			best = trial{slices.Clone(trials[0].at), trials[0].score}
		}
		next := make([]float64, n)
		for i := range n {
			for j := range n {
				covariance[i][j] *= memory
			}
			for _, t := range trials[:parents] {
				next[i] += t.at[i] / parents
				for j := range n {
					covariance[i][j] += (1 - memory) / parents * (t.at[i] - mean[i]) * (t.at[j] - mean[j])
				}
			}
		}
		mean = next
	}
	return best.at, best.score
}

func newMatrix(n int) [][]float64 {
	m := make([][]float64, n)
	for i := range m {
		m[i] = make([]float64, n)
	}
	return m
}

// cholesky returns the lower triangle whose product with its transpose is m.
// It reads only m's lower triangle.
func cholesky(m [][]float64) [][]float64 {
	root := newMatrix(len(m))
	for i := range m {
		for j := 0; j <= i; j++ {
			rest := m[i][j]
			for k := range j {
				rest -= root[i][k] * root[j][k]
			}
			if i == j {
				root[i][i] = math.Sqrt(max(rest, 1e-18))
			} else {
				root[i][j] = rest / root[j][j]
			}
		}
	}
	return root
}

// solve returns the x for which m x = b, where m is positive definite.
func solve(m [][]float64, b []float64) []float64 {
	root, x := cholesky(m), slices.Clone(b)
	for i := range x {
		for k := range i {
			x[i] -= root[i][k] * x[k]
		}
		x[i] /= root[i][i]
	}
	for i := len(x) - 1; i >= 0; i-- {
		for k := i + 1; k < len(x); k++ {
			x[i] -= root[k][i] * x[k]
		}
		x[i] /= root[i][i]
	}
	return x
}
