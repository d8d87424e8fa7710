import Corecheck.Twins

/-! # Padding: one more cluster, and q more agents at a new site, change nothing -/

namespace Corecheck
variable {F : Type} [OrderedField F] {D : Nat → Nat → F} {A : List Nat} {k q new : Nat} {α : F}

/-- If the new agents share a cluster, they block by themselves. If they do not, the old agents
have only k clusters. -/
theorem Unstable.pad (hD : IsDistance D) (someone : 0 < q) (apart : ∀ i ∈ A, 0 < D new i)
    (unstable : Unstable D A k q α) : Unstable D (A ++ List.replicate q new) (k + 1) q α := by
  intro c small
  have present : new ∈ A ++ List.replicate q new := by grind
  by_cases shared : ∃ j ∈ A, c j = c new
  · obtain ⟨j, hj, same⟩ := shared
    have gain : α * D new new < D new j := by have := apart j hj; rw [hD.self]; grind
    refine ⟨[new], by simp [List.countP_replicate], fun i hi => ?_⟩
    obtain rfl := List.mem_singleton.1 hi
    exact ⟨present, j, by simp [hj], same, by simpa using gain⟩
  · have := small new present
    obtain ⟨S, large, blocks⟩ := unstable (fun i => if c i = k then c new else c i) (by grind)
    refine ⟨S, by rw [List.countP_append]; omega, fun i hi => ?_⟩
    obtain ⟨hi, j, hj, same, far⟩ := blocks i hi
    exact ⟨by simp [hi], j, by simp [hj], by grind, far⟩

/-- In a cluster of their own the new agents lose 0, so they join no blocking coalition. -/
theorem Unstable.unpad (hD : IsDistance D) (fresh : new ∉ A)
    (unstable : Unstable D (A ++ List.replicate q new) (k + 1) q α) : Unstable D A k q α := by
  intro c small
  obtain ⟨S, large, blocks⟩ := unstable (fun i => if i = new then k else c i) (by grind)
  have absent : new ∉ S := fun h => by
    obtain ⟨-, j, hj, same, far⟩ := blocks new h
    obtain rfl : j = new := by grind
    have := far j h
    rw [hD.self] at this
    grind
  refine ⟨S, by simpa [List.countP_replicate, absent] using large, fun i hi => ?_⟩
  obtain ⟨_, j, _, _, far⟩ := blocks i hi
  have : i ∈ A ∧ j ∈ A ∧ c j = c i := by grind
  exact ⟨this.1, j, this.2.1, this.2.2, far⟩

/-- The agents A, and q more at each of the sites m, …, m + extra − 1. -/
def padded (A : List Nat) (m q : Nat) : (extra : Nat) → List Nat
  | 0 => A
  | extra + 1 => padded A m q extra ++ List.replicate q (m + extra)

theorem length_padded (A m q extra) : (padded A m q extra).length = A.length + extra * q := by
  induction extra <;> grind [padded]

theorem padding (hD : IsDistance D) (someone : 0 < q) {m} (old : ∀ i ∈ A, i < m)
    (apart : ∀ i j, m ≤ i → j < i → 0 < D i j) (extra) :
    Unstable D (padded A m q extra) (k + extra) q α ↔ Unstable D A k q α := by
  have earlier (e) : ∀ i ∈ padded A m q e, i < m + e := by
    induction e <;> grind [padded]
  induction extra with
  | zero => rfl
  | succ extra ih =>
    refine Iff.trans ?_ ih
    exact ⟨.unpad hD fun h => Nat.lt_irrefl _ (earlier extra _ h),
      .pad hD someone fun i hi => apart _ i (by omega) (earlier extra i hi)⟩

end Corecheck
