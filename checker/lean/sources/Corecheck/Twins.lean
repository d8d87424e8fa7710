import Corecheck.Lists
import Corecheck.Loss

/-! # Twins stay together

Agents with the same distances share a *site*, which is a natural number. A list A gives the site
of each agent. Only clusterings and coalitions of whole sites matter. -/

namespace Corecheck
open Lean.Grind
variable {F : Type} [OrderedField F] {n k : Nat}

/-- The sites S α-block the clustering that gives site i the label c i. -/
def SitesBlock (D : Nat → Nat → F) (A : List Nat) (α : F) (S : List Nat) (c : Nat → Nat) : Prop :=
  ∀ i ∈ S, i ∈ A ∧ ∃ j ∈ A, c j = c i ∧ ∀ h ∈ S, α * D i h < D i j

/-- Every clustering of the sites into at most k clusters is α-blocked by q agents or more. -/
def Unstable (D : Nat → Nat → F) (A : List Nat) (k q : Nat) (α : F) : Prop :=
  ∀ c : Nat → Nat, (∀ i ∈ A, c i < k) → ∃ S, q ≤ A.countP (· ∈ S) ∧ SitesBlock D A α S c

/-- At most k clusters can be split into exactly k. While a label is unused, two agents share a
cluster, and one of them takes that label. -/
theorem exists_refinement (enough : k ≤ n) (c : Fin n → Nat) (hc : ∀ a, c a < k) :
    ∃ C : Clustering n k, ∀ a b, C.label a = C.label b → c a = c b := by
  have split (used) (h : used ≤ k) : ∃ f : Fin n → Nat,
      (∀ a, f a < k) ∧ (∀ a b, f a = f b → c a = c b) ∧ ∀ l < used, ∃ a, f a = l := by
    induction used with
    | zero => exact ⟨c, hc, by simp, by simp⟩
    | succ l ih =>
      obtain ⟨f, small, finer, onto⟩ := ih (by omega)
      by_cases taken : ∃ a, f a = l
      · exact ⟨f, small, finer, Nat.forall_lt_succ_right.2 ⟨onto, taken⟩⟩
      have ⟨a, b, _, _⟩ : ∃ a b, a ≠ b ∧ f a = f b := Classical.byContradiction fun _ => by
        have distinct : (l :: (List.finRange n).map f).Nodup :=
          List.nodup_cons.2 ⟨by simpa using taken, (List.nodup_finRange n).map f (by grind)⟩
        have := length_le_of_lt (k := k) distinct (by grind)
        grind
      refine ⟨fun x => if x = a then l else f x, by grind, by grind, fun l' _ => ?_⟩
      by_cases l' = l
      · exact ⟨a, by grind⟩
      · obtain ⟨x, _⟩ := onto l' (by omega)
        exact ⟨if x = a then b else x, by grind⟩
  obtain ⟨f, small, finer, onto⟩ := split k (Nat.le_refl k)
  exact ⟨⟨fun a => ⟨f a, small a⟩, fun l => (onto l l.2).imp fun _ => Fin.ext⟩,
    fun a b h => finer a b (congrArg Fin.val h)⟩

variable {D : Nat → Nat → F} {site : Fin n → Nat} {q : Nat} {α : F}

theorem count_agents (site : Fin n → Nat) (S : List Nat) :
    ((List.finRange n).map site).countP (· ∈ S) =
      ((List.finRange n).filter (site · ∈ S)).length := by
  rw [List.countP_map, List.countP_eq_length_filter]; rfl

/-- Given a clustering of the agents, move each site to the cluster of its member with the least
loss. No loss rises, so the sites that block the new clustering block the given one. -/
theorem coreIsEmpty_of_unstable (hD : IsDistance D) (someone : 0 < n)
    (quota : n ≤ k * q) (unstable : Unstable D ((List.finRange n).map site) k q α) :
    CoreIsEmpty (fun a b => D (site a) (site b)) k α := by
  intro ⟨C, inCore⟩
  have hd := hD.comp site
  let old a := loss (fun a b => D (site a) (site b)) a (C.cluster a)
  have choice (i) : ∃ best, ∀ a, site a = i → site best = i ∧ old best ≤ old a := by
    by_cases empty : (List.finRange n).filter (site · = i) = []
    · exact ⟨⟨0, someone⟩, by simp_all⟩
    · obtain ⟨best, _, _⟩ := exists_least old empty
      exact ⟨best, by simp_all⟩
  obtain ⟨best, least⟩ := Classical.axiomOfChoice choice
  obtain ⟨S, large, blocks⟩ := unstable (fun i => C.label (best i)) fun _ _ => Fin.isLt _
  refine inCore ⟨(List.finRange n).filter (site · ∈ S), (List.nodup_finRange n).filter _,
    Nat.le_trans quota (Nat.mul_le_mul_left k (count_agents site S ▸ large)), fun a ha => ?_⟩
  obtain ⟨-, j, hj, same, far⟩ := blocks (site a) (by simpa using ha)
  obtain ⟨b, -, rfl⟩ := List.mem_map.1 hj
  obtain ⟨h, hh, new⟩ := loss_attained hd ha
  refine Preorder.lt_of_lt_of_le (new ▸ far _ (by simpa using hh)) ?_
  have moved : D (site (best (site a))) (site (best (site b))) ≤ old (best (site a)) :=
    le_loss (fun a b => D (site a) (site b)) _ (mem_cluster.2 (Fin.ext same))
  rw [(least _ a rfl).1, (least _ b rfl).1] at moved
  exact Std.le_trans moved (least _ a rfl).2

/-- Split a clustering of the sites into exactly k clusters. No loss rises, so the sites of a
coalition that blocks the result block the clustering of the sites. -/
theorem unstable_of_coreIsEmpty (hD : IsDistance D) (hα : 0 ≤ α) (enough : k ≤ n)
    (quota : k * q < n + k) (empty : CoreIsEmpty (fun a b => D (site a) (site b)) k α) :
    Unstable D ((List.finRange n).map site) k q α := by
  intro c small
  obtain ⟨C, finer⟩ := exists_refinement enough (c ∘ site) fun a => small _ (by simp)
  obtain ⟨S, distinct, large, blocks⟩ := Classical.not_not.1 fun h => empty ⟨C, h⟩
  refine ⟨S.map site, ?_, fun i hi => ?_⟩
  · have : q < S.length + 1 := Nat.lt_of_mul_lt_mul_left (a := k) (by rw [Nat.mul_succ]; omega)
    rw [count_agents]
    exact Nat.le_trans (Nat.le_of_lt_succ this) (distinct.length_le_of_subset (by grind))
  · obtain ⟨a, ha, rfl⟩ := List.mem_map.1 hi
    obtain ⟨b, same, far⟩ := (blocks_iff (hD.comp site) hα).1 blocks a ha
    exact ⟨by simp, site b, by simp, finer b a same, by simpa using far⟩

/-- The agents' α-core is empty exactly when the sites are unstable, with q = ⌈n/k⌉. -/
theorem twins (hD : IsDistance D) (hα : 0 ≤ α) {A : List Nat} (size : A.length = n)
    (enough : k ≤ n) (quota : n ≤ k * q ∧ k * q < n + k) :
    CoreIsEmpty (fun a b : Fin n => D (A.getD a 0) (A.getD b 0)) k α ↔ Unstable D A k q α := by
  have sites : (List.finRange n).map (fun a : Fin n => A.getD a 0) = A :=
    List.ext_getElem (by simp [size]) (by simp +contextual)
  exact ⟨fun h => sites ▸ unstable_of_coreIsEmpty hD hα enough quota.2 h,
    fun h => coreIsEmpty_of_unstable hD (by omega) quota.1 (sites.symm ▸ h)⟩

end Corecheck
