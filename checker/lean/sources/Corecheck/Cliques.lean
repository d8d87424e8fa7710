import Corecheck.Lists

/-! # Proofs that a graph has no heavy clique -/

namespace Corecheck

/-- A set with no edge, which pays its amount towards the weight of each member. -/
structure Colour where
  members : List Nat
  amount : Nat

/-- Proves that every clique among some candidates weighs less than a need. -/
inductive CliqueProof
  /-- A clique has the vertex, or lacks it. -/
  | branch (vertex : Nat) (has lacks : CliqueProof)
  /-- A clique meets each colour at most once. Amounts are in units of 1/scale. -/
  | colours (scale : Nat) (colours : List Colour)

/-- Each of these vertices is too light even with all its neighbours. -/
def CliqueProof.drop (vertices : List Nat) (rest : CliqueProof) : CliqueProof :=
  vertices.foldr (branch · (colours 1 [])) rest

variable (edge : Nat → Nat → Bool)

def IsClique (Q : List Nat) : Prop := Q.Nodup ∧ ∀ u ∈ Q, ∀ v ∈ Q, u ≠ v → edge u v

abbrev Colour.HasNoEdge (K : Colour) : Prop := ∀ u ∈ K.members, ∀ v ∈ K.members, u ≠ v → !edge u v

def Colour.unpaid (K : Colour) (w : Nat → Nat) (v : Nat) : Nat :=
  if v ∈ K.members then w v - K.amount else w v

/-- The colours' amounts, and the weight that they leave unpaid. -/
def colourBound (candidates : List Nat) (w : Nat → Nat) : List Colour → Nat
  | [] => total w candidates
  | K :: rest => K.amount + colourBound candidates (K.unpaid w) rest

def CliqueProof.check (w : Nat → Nat) : CliqueProof → (candidates : List Nat) → (need : Nat) → Bool
  | .branch v has lacks, candidates, need =>
    let others := candidates.filter (· != v)
    has.check w (others.filter (edge v)) (need - w v) && lacks.check w others need
  | .colours scale Ks, candidates, need =>
    (∀ K ∈ Ks, K.HasNoEdge edge) ∧ colourBound candidates (scale * w ·) Ks < scale * need

variable {edge} {Q candidates : List Nat}

theorem Colour.pays_once {K : Colour} (noEdge : K.HasNoEdge edge) (clique : IsClique edge Q) (w) :
    total w Q ≤ K.amount + total (K.unpaid w) Q := by
  have outside (R : List Nat) (h : ∀ v ∈ R, v ∉ K.members) : total (K.unpaid w) R = total w R :=
    congrArg List.sum (List.map_congr_left fun v hv => if_neg (h v hv))
  by_cases meets : ∃ v ∈ Q, v ∈ K.members
  · obtain ⟨v, hv, coloured⟩ := meets
    rw [total_erase _ hv, total_erase _ hv, outside _ (by grind [IsClique]), unpaid,
      if_pos coloured]
    omega
  · rw [outside Q (by grind)]
    omega

theorem le_colourBound {Ks : List Colour} (noEdge : ∀ K ∈ Ks, K.HasNoEdge edge)
    (clique : IsClique edge Q) (inside : ∀ v ∈ Q, v ∈ candidates) (w) :
    total w Q ≤ colourBound candidates w Ks := by
  induction Ks generalizing w with
  | nil => exact total_le_of_subset w clique.1 inside
  | cons K rest ih =>
    rw [List.forall_mem_cons] at noEdge
    exact Nat.le_trans (K.pays_once noEdge.1 clique w) (Nat.add_le_add_left (ih noEdge.2 _) _)

theorem CliqueProof.sound {proof : CliqueProof} {w need} (clique : IsClique edge Q)
    (inside : ∀ v ∈ Q, v ∈ candidates) (checked : proof.check edge w candidates need) :
    total w Q < need := by
  induction proof generalizing Q candidates need with
  | branch v has lacks ihHas ihLacks =>
    obtain ⟨checkedHas, checkedLacks⟩ := Bool.and_eq_true_iff.1 checked
    by_cases hv : v ∈ Q
    · have := ihHas (Q := Q.erase v) (by grind [IsClique])
        (by grind [IsClique]) checkedHas
      rw [total_erase w hv]
      omega
    · exact ihLacks clique (by grind) checkedLacks
  | colours scale Ks =>
    obtain ⟨noEdge, light⟩ := of_decide_eq_true checked
    have := le_colourBound noEdge clique inside (scale * w ·)
    rw [total_mul] at this
    exact Nat.lt_of_mul_lt_mul_left (Nat.lt_of_le_of_lt this light)

end Corecheck
