import Corecheck.Cases
import Corecheck.Cliques
import Corecheck.Numbers

/-! # A certificate, and the checks that the kernel runs on it

Max loss only compares distances. So the distinct distances are sorted once, as `lengths`, and the
case tree and the clique proofs work on their ranks. For points, a length is a squared distance. -/

namespace Corecheck

/-- Entry i, or 0. The kernel remembers each tail, so it walks a long list only once. -/
def entry {σ : Type} [OfNat σ 0] (list : List σ) (i : Nat) : σ := (i.repeat List.tail list).headD 0

/-- Evidence that the α-core is empty for every α below a bound. -/
structure Lower where
  bound : Number
  /-- For each rank, the first rank whose length is positive and at least `bound` times as large. -/
  cuts : List Nat
  coalitions : List (List Nat)
  cases : Cases

/-- Evidence that a clustering is in the α-core for every α from a bound on. -/
structure Upper where
  bound : Number
  /-- For each rank, the last rank whose length is at most `bound` times as large. -/
  cuts : List Nat
  /-- The cluster of each site. -/
  labels : List Nat
  /-- No blocking clique has `quota` agents. -/
  size : CliqueProof
  /-- No blocking clique grows faster than q. -/
  growth : CliqueProof := .colours 1 []

structure Certificate where
  field : NumberField
  k : Nat
  quota : Nat
  /-- Site i has `weights[i] + slopes[i] * (q - quota)` agents. Without slopes, q is `quota`. -/
  weights : List Nat
  slopes : List Nat := []
  lengths : List Number
  ranks : List (List Nat)
  lower : Option Lower := none
  upper : Option Upper := none

namespace Certificate
variable (c : Certificate)

def count : Nat := c.weights.length
def sites : List Nat := List.range c.count
def weight (i : Nat) : Nat := c.weights.getD i 0
def slope (i : Nat) : Nat := c.slopes.getD i 0
def top : Nat := c.lengths.length - 1
def length (r : Nat) : Number := entry c.lengths r
def rank (i j : Nat) : Nat := (c.ranks.getD i []).getD j 0
def distance (i j : Nat) : Number := c.length (c.rank i j)
/-- kq − n, which is the same for every k and q. -/
def shortfall : Nat := c.k * c.quota - total c.weight c.sites

/-- S has q agents or more, at every q. -/
abbrev IsCoalition (S : List Nat) : Prop :=
  c.quota ≤ total c.weight (c.sites.filter (· ∈ S)) ∧
    (c.slopes ≠ [] → 1 ≤ total c.slope (c.sites.filter (· ∈ S)))

/-- Beside j, agent i loses at least `bound` times its loss in S, and more than 0. -/
def gains (L : Lower) (S : List Nat) (i j : Nat) : Bool :=
  S.all fun h => h < c.count && entry L.cuts (c.rank i h) ≤ c.rank i j

/-- The loss of i may be more than `bound` times its distance to j. -/
def prefers (U : Upper) (i j : Nat) : Bool :=
  c.sites.any fun h =>
    U.labels.getD h 0 = U.labels.getD i 0 && entry U.cuts (c.rank i j) < c.rank i h

/-- The blocking graph joins two sites if each prefers the other. -/
def noClique (U : Upper) (proof : CliqueProof) (w : Nat → Nat) (need : Nat) : Bool :=
  proof.check (fun i j => c.prefers U i j && c.prefers U j i) w
    (c.sites.filter fun i => c.prefers U i i) need

/-- Everything that is computed. The kernel does it, so no compiler is trusted. -/
structure Valid : Prop where
  field : c.field.Valid := by decide +kernel
  quota : c.k ≤ total c.weight c.sites ∧ c.shortfall < c.k ∧
    total c.weight c.sites + c.shortfall = c.k * c.quota := by decide +kernel
  weights : (∀ i < c.count, 0 < c.weight i) ∧ (c.slopes ≠ [] → total c.slope c.sites = c.k) := by
    decide +kernel
  lengths : 0 < c.top ∧ c.field.eq (c.length 0) 0 ∧
    ∀ r < c.top, c.field.lt (c.length r) (c.length (r + 1)) := by decide +kernel
  ranks : ∀ i ∈ c.sites, c.rank i i = 0 ∧
    ∀ j ∈ c.sites, c.rank i j ≤ c.top ∧ c.rank i j = c.rank j i := by decide +kernel
  lowerCuts : ∀ L ∈ c.lower, ∀ r ≤ c.top, c.top < entry L.cuts r ∨ 0 < entry L.cuts r ∧
    c.field.le (L.bound * c.length r) (c.length (entry L.cuts r)) := by decide +kernel
  coalitions : ∀ L ∈ c.lower, ∀ S ∈ L.coalitions, c.IsCoalition S := by decide +kernel
  cases : ∀ L ∈ c.lower, L.cases.check c.count c.k L.coalitions (c.gains L) (c.count + 1) 0 [] := by
    decide +kernel
  upperCuts : ∀ U ∈ c.upper, ∀ r ≤ c.top, entry U.cuts r ≤ c.top ∧
    c.field.le (c.length (entry U.cuts r)) (U.bound * c.length r) := by decide +kernel
  clustering : ∀ U ∈ c.upper, ∀ i < c.count, U.labels.getD i 0 < c.k := by decide +kernel
  cliques : ∀ U ∈ c.upper,
    c.noClique U U.size c.weight c.quota ∧ c.noClique U U.growth c.slope 2 := by decide +kernel

/-- The triangle inequality. On squares, √z ≤ √x + √y says that z − x − y ≤ 2√(xy). -/
abbrev Triangles (squared : Bool) : Prop :=
  ∀ h < c.count, ∀ i ∈ List.range h, ∀ j ∈ c.sites,
    let x := c.distance i j; let y := c.distance j h; let z := c.distance i h
    c.rank i h ≤ c.rank i j ∨ c.rank i h ≤ c.rank j h ∨ c.field.le z (x + y) ∨
      squared ∧ c.field.le ((z - x - y) ^ 2) (4 * x * y)

def coordinate (points : List (List Number)) (i axis : Nat) : Number :=
  (points.getD i []).getD axis 0

/-- The distances are the squared distances of these points. -/
abbrev HasPoints (dimension : Nat) (points : List (List Number)) : Prop :=
  ∀ j < c.count, 0 < dimension ∧ ∀ i ∈ List.range j, c.field.eq (c.distance i j)
    ((List.finRange dimension).map fun axis : Fin dimension =>
      (coordinate points i axis - coordinate points j axis) ^ 2).sum

/-- Checks a statement about all sites with one run of the kernel for each, to bound its memory. -/
macro "site_by_site" : tactic =>
  `(tactic| (repeat' refine Nat.forall_lt_succ_right.2 ⟨?_, ?_⟩) <;> decide +kernel)

end Corecheck.Certificate
