import Corecheck.Definitions

/-! # Max loss only compares distances -/

namespace Corecheck
open Lean.Grind
variable {F σ : Type} [OrderedField F] {n k m : Nat}

theorem exists_least (f : σ → F) {S : List σ} (h : S ≠ []) : ∃ a ∈ S, ∀ b ∈ S, f a ≤ f b := by
  induction S with
  | nil => contradiction
  | cons x S ih =>
    by_cases empty : S = []
    · exact ⟨x, by grind⟩
    · obtain ⟨a, _, _⟩ := ih empty
      by_cases f x ≤ f a
      · exact ⟨x, by grind⟩
      · exact ⟨a, by grind⟩

theorem le_loss (d : σ → σ → F) (i) {j S} (h : j ∈ S) : d i j ≤ loss d i S := by
  induction S <;> grind [loss]

theorem loss_attained {d : σ → σ → F} (hd : IsDistance d) {i S} (h : i ∈ S) :
    ∃ j ∈ S, loss d i S = d i j := by
  have : loss d i S = 0 ∨ ∃ j ∈ S, loss d i S = d i j := by
    clear h
    induction S <;> grind [loss]
  exact this.elim (fun zero => ⟨i, h, by rw [zero, hd.self]⟩) id

@[simp] theorem mem_cluster {C : Clustering n k} {i j} :
    j ∈ C.cluster i ↔ C.label j = C.label i := by
  simp [Clustering.cluster]

/-- S blocks when each member i has someone in its cluster who is more than α times as far from i
as any member of S. -/
theorem blocks_iff {d : Fin n → Fin n → F} (hd : IsDistance d) {α : F} (hα : 0 ≤ α) {S}
    {C : Clustering n k} :
    Blocks d α S C ↔ ∀ i ∈ S, ∃ j, C.label j = C.label i ∧ ∀ h ∈ S, α * d i h < d i j := by
  refine forall_congr' fun i => forall_congr' fun hi => ⟨fun gain => ?_, fun ⟨j, same, far⟩ => ?_⟩
  · obtain ⟨j, hj, old⟩ := loss_attained hd (i := i) (S := C.cluster i) (by simp)
    refine ⟨j, mem_cluster.1 hj, fun h hh => ?_⟩
    have := OrderedRing.mul_le_mul_of_nonneg_left (le_loss d i hh) hα
    grind
  · obtain ⟨h, hh, new⟩ := loss_attained hd hi
    have := le_loss d i (mem_cluster.2 same)
    grind

theorem _root_.IsDistance.comp {τ} {d : σ → σ → F} (hd : IsDistance d) (f : τ → σ) :
    IsDistance fun i j => d (f i) (f j) :=
  ⟨fun _ _ => hd.nonneg _ _, fun _ => hd.self _, fun _ _ => hd.symm _ _⟩

theorem _root_.IsPseudometric.comp {τ} {d : σ → σ → F} (hd : IsPseudometric d) (f : τ → σ) :
    IsPseudometric fun i j => d (f i) (f j) :=
  ⟨hd.toIsDistance.comp f, fun _ _ _ => hd.triangle _ _ _⟩

/-! ## Squared distances -/

theorem sq_lt_sq {a b : F} (ha : 0 ≤ a) (hb : 0 ≤ b) : a ^ 2 < b ^ 2 ↔ a < b := by
  by_cases h : a < b
  · have := OrderedRing.mul_pos (a := b - a) (b := b + a) (by grind) (by grind)
    grind
  · have := OrderedRing.mul_nonneg (a := a - b) (b := a + b) (by grind) (by grind)
    grind

theorem sq_le_sq {a b : F} (ha : 0 ≤ a) (hb : 0 ≤ b) : a ^ 2 ≤ b ^ 2 ↔ a ≤ b := by
  have := sq_lt_sq hb ha
  grind

theorem one_le_sq {α : F} (h : 1 ≤ α) : 1 ≤ α ^ 2 := by
  have := sq_le_sq (a := 1) (b := α) (by grind) (by grind)
  grind

/-- The α-core of the distances is the α²-core of their squares. -/
theorem squared_iff {d s : Fin n → Fin n → F} (hd : IsDistance d)
    (square : ∀ i j, d i j ^ 2 = s i j) {α : F} (hα : 0 ≤ α) :
    CoreIsEmpty s k (α ^ 2) ↔ CoreIsEmpty d k α := by
  obtain rfl : (fun i j => d i j ^ 2) = s := by funext i j; exact square i j
  have hs : IsDistance fun i j => d i j ^ 2 :=
    ⟨fun _ _ => OrderedRing.sq_nonneg, fun i => by rw [hd.self]; grind, fun i j => by rw [hd.symm]⟩
  have compare (i h j) : α ^ 2 * d i h ^ 2 < d i j ^ 2 ↔ α * d i h < d i j := by
    rw [← CommSemiring.mul_pow]
    exact sq_lt_sq (OrderedRing.mul_nonneg hα (hd.nonneg i h)) (hd.nonneg i j)
  simp only [CoreIsEmpty, InCore, blocks_iff hd hα, blocks_iff hs OrderedRing.sq_nonneg, compare]

/-- If d is the Euclidean distance of the points x, the two meanings of an empty core agree. -/
theorem euclidean_iff {x : Fin n → Fin m → F} {d : Fin n → Fin n → F} (hd : IsDistance d)
    (euclidean : ∀ i j, d i j ^ 2 = squaredDistance x i j) {α : F} (hα : 0 ≤ α) :
    EuclideanCoreIsEmpty x k α ↔ CoreIsEmpty d k α :=
  squared_iff hd euclidean hα

theorem sum_of_squares (f : σ → F) (S : List σ) :
    0 ≤ (S.map (f · ^ 2)).sum ∧ ∀ c ∈ S, f c ^ 2 ≤ (S.map (f · ^ 2)).sum := by
  induction S with
  | nil => exact ⟨Std.le_refl _, by simp⟩
  | cons c S ih =>
    have : 0 ≤ f c ^ 2 := OrderedRing.sq_nonneg
    simp only [List.map_cons, List.sum_cons]
    grind

theorem isDistance_squaredDistance (x : σ → Fin m → F) : IsDistance (squaredDistance x) where
  nonneg i j := (sum_of_squares _ _).1
  self i := by
    unfold squaredDistance
    induction List.finRange m with
    | nil => rfl
    | cons c S ih => rw [List.map_cons, List.sum_cons, ih]; grind
  symm i j := congrArg List.sum (List.map_congr_left (by grind))

theorem squaredDistance_pos {x : σ → Fin m → F} {i j} (c) (h : x i c ≠ x j c) :
    0 < squaredDistance x i j :=
  Preorder.lt_of_lt_of_le (OrderedRing.sq_pos (a := x i c - x j c) (by grind))
    ((sum_of_squares (fun c => x i c - x j c) _).2 c (List.mem_finRange c))

end Corecheck
