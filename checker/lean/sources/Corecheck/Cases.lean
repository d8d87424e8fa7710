import Corecheck.Lists

/-! # A case tree leaves no clustering out -/

namespace Corecheck

inductive Cases
  /-- A branch for each cluster so far, and one for a new cluster while there are fewer than k. -/
  | place (site : Nat) (branches : List Cases)
  /-- The coalition with this number blocks, wherever the other sites go. -/
  | blocked (coalition : Nat)

variable (m k : Nat) (coalitions : List (List Nat)) (gains : List Nat → Nat → Nat → Bool)

/-- Checks the tree below a node. So far `opened` clusters are in use, and `placed` pairs sites with
their clusters. `gains S i j` says that i prefers the coalition S to any cluster that holds j. -/
def Cases.check : (depth : Nat) → Cases → (opened : Nat) → (placed : List (Nat × Nat)) → Bool
  | 0, _, _, _ => false
  | _ + 1, .blocked number, _, placed =>
    coalitions[number]?.any fun S => S.all fun i =>
      (placed.lookup i).any fun own => placed.any fun (j, other) => other == own && gains S i j
  | depth + 1, .place site branches, opened, placed =>
    site < m && (List.range (min (opened + 1) k)).all fun cluster =>
      branches[cluster]?.any fun branch =>
        check depth branch (max opened (cluster + 1)) ((site, cluster) :: placed)

variable {m k coalitions gains}

/-- Follow the clustering c down the tree. `labels` lists its labels in the order they are met. -/
theorem Cases.sound (c : Nat → Nat) (small : ∀ i < m, c i < k) {depth} {cases : Cases} {placed}
    (labels : List Nat) (distinct : labels.Nodup) (known : ∀ l ∈ labels, l < k)
    (agrees : ∀ i cluster, (i, cluster) ∈ placed → i < m ∧ labels[cluster]? = some (c i))
    (checked : cases.check m k coalitions gains depth labels.length placed) :
    ∃ S ∈ coalitions, ∀ i ∈ S, i < m ∧ ∃ j < m, c j = c i ∧ gains S i j := by
  induction depth generalizing cases placed labels with
  | zero => simp [check] at checked
  | succ depth ih =>
    cases cases with
    | blocked number =>
      simp only [check, Option.any_eq_true, List.all_eq_true, List.any_eq_true] at checked
      obtain ⟨S, listed, members⟩ := checked
      refine ⟨S, List.mem_of_getElem? listed, fun i hi => ?_⟩
      obtain ⟨own, found, ⟨j, other⟩, hj, gain⟩ := members i hi
      have := agrees i own (by obtain ⟨_, _, rfl, _⟩ := List.lookup_eq_some_iff.1 found; simp)
      have := agrees j other hj
      exact ⟨by grind, j, by grind⟩
    | place site branches =>
      simp only [check, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true, List.mem_range,
        Option.any_eq_true] at checked
      obtain ⟨hsite, branch⟩ := checked
      by_cases met : c site ∈ labels
      · obtain ⟨cluster, _, _⟩ := List.getElem_of_mem met
        have := length_le_of_lt distinct known
        obtain ⟨_, -, next⟩ := branch cluster (by omega)
        rw [Nat.max_eq_left (by omega)] at next
        exact ih labels distinct known (by grind) next
      · have distinct : (labels ++ [c site]).Nodup := by grind
        have known : ∀ l ∈ labels ++ [c site], l < k := by grind
        have := length_le_of_lt distinct known
        obtain ⟨_, -, next⟩ := branch labels.length (by simp at this; omega)
        rw [Nat.max_eq_right (by omega)] at next
        exact ih (placed := (site, labels.length) :: placed) _ distinct known
          (by grind) (by simpa using next)

end Corecheck
