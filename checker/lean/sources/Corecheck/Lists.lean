/-! # Counting with lists -/

namespace Corecheck
variable {σ : Type}

/-- The total weight of S. -/
def total (w : σ → Nat) (S : List σ) : Nat := (S.map w).sum

@[simp] theorem total_nil (w : σ → Nat) : total w [] = 0 := rfl

@[simp] theorem total_cons (w : σ → Nat) (v S) : total w (v :: S) = w v + total w S := rfl

theorem total_add (w w' : σ → Nat) (S) :
    total (fun v => w v + w' v) S = total w S + total w' S := by
  induction S <;> simp <;> omega

theorem total_mul (s : Nat) (w : σ → Nat) (S) : total (fun v => s * w v) S = s * total w S := by
  induction S <;> simp [Nat.mul_add, *]

theorem total_erase [DecidableEq σ] (w : σ → Nat) {v S} (h : v ∈ S) :
    total w S = w v + total w (S.erase v) :=
  ((List.perm_cons_erase h).map w).sum_nat

theorem total_le_of_subset [DecidableEq σ] (w : σ → Nat) {S T : List σ} (distinct : S.Nodup)
    (subset : ∀ v ∈ S, v ∈ T) : total w S ≤ total w T := by
  induction S generalizing T with
  | nil => simp
  | cons v S ih =>
    have := ih (T := T.erase v) (by grind) (by grind)
    rw [total_erase w (subset v (by simp)), total_cons]
    omega

/-- The pigeonhole principle. -/
theorem length_le_of_lt {S : List Nat} {k} (distinct : S.Nodup) (small : ∀ v ∈ S, v < k) :
    S.length ≤ k := by
  simpa using distinct.length_le_of_subset (l₂ := List.range k) (by simpa [List.subset_def])

end Corecheck
