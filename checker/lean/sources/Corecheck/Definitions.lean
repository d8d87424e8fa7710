/-! # The α-core under max loss
The Notation of Bredereck, Deltl, Kellerhals and Peters (arXiv 2511.19107v1). The theorems are
stated in these terms alone. The agents are `Fin n` = {0, …, n − 1}, and a set of them is a list. -/

open Std Lean.Grind in
/-- Lean's core library has no real numbers, so distances lie in any ordered field, such as ℝ. -/
class OrderedField (F : Type) extends
  Field F, LE F, LT F, IsLinearOrder F, LawfulOrderLT F, OrderedRing F

instance : OrderedField Rat := {}

variable {F Agent : Type} [OrderedField F] {n k m : Nat}

/-- A table of distances, which need not satisfy the triangle inequality. -/
structure IsDistance (d : Agent → Agent → F) : Prop where
  nonneg : ∀ i j, 0 ≤ d i j
  self : ∀ i, d i i = 0
  symm : ∀ i j, d i j = d j i

structure IsPseudometric (d : Agent → Agent → F) : Prop extends IsDistance d where
  triangle : ∀ i j h, d i h ≤ d i j + d j h

/-- A partition of the n agents into exactly k clusters, none of them empty. -/
structure Clustering (n k : Nat) where
  label : Fin n → Fin k
  nonempty : ∀ c, ∃ i, label i = c

/-- C(i), the cluster that includes agent i. -/
def Clustering.cluster (C : Clustering n k) (i : Fin n) : List (Fin n) :=
  (List.finRange n).filter fun j => C.label j = C.label i

open Classical in
/-- The max loss of i in S: its largest distance to a member. -/
noncomputable def loss (d : Agent → Agent → F) (i : Agent) : List Agent → F
  | [] => 0
  | j :: S => if d i j ≤ loss d i S then loss d i S else d i j

/-- S α-blocks C: every member gains a factor of strictly more than α. -/
def Blocks (d : Fin n → Fin n → F) (α : F) (S : List (Fin n)) (C : Clustering n k) : Prop :=
  ∀ i ∈ S, α * loss d i S < loss d i (C.cluster i)

/-- C is in the α-core, for α ≥ 1: no coalition of at least n/k distinct agents α-blocks it. -/
def InCore (d : Fin n → Fin n → F) (α : F) (C : Clustering n k) : Prop :=
  ¬ ∃ S : List (Fin n), S.Nodup ∧ n ≤ k * S.length ∧ Blocks d α S C

def CoreIsEmpty (d : Fin n → Fin n → F) (k : Nat) (α : F) : Prop :=
  ¬ ∃ C : Clustering n k, InCore d α C

/-- ‖x i − x j‖², where agent i is at the point x i of m-dimensional space. Agents may coincide. -/
def squaredDistance (x : Agent → Fin m → F) (i j : Agent) : F :=
  ((List.finRange m).map fun c => (x i c - x j c) ^ 2).sum

/-- The α-core of points is empty. F may lack square roots, so both sides of α·loss < loss are
squared. Where the distances do lie in F, `euclidean_iff` proves that this changes nothing. -/
def EuclideanCoreIsEmpty (x : Fin n → Fin m → F) (k : Nat) (α : F) : Prop :=
  CoreIsEmpty (squaredDistance x) k (α ^ 2)

/-- An n × m matrix, written row by row. -/
def matrix (n m : Nat) (rows : List (List F)) (i : Fin n) (j : Fin m) : F :=
  (rows.getD i []).getD j 0
