import Corecheck.Soundness

/-! # Tables and points with the certificate's bounds

Each kind of instance has two theorems: one exists for every k and q, and the one that is written
out agent by agent is such an instance. -/

namespace Corecheck.Certificate
open Lean.Grind
variable {F : Type} [OrderedField F] {c : Certificate} {t : F} {k q n : Nat}

/-- A matrix with a row for each agent, and so for the agent's site. -/
theorem Valid.matrix_rows (valid : c.Valid) (hq : c.Allows q) (hn : n = c.k * q - c.shortfall)
    (row : Nat → List F) {m} (a : Fin n) (j : Fin m) :
    c.site c.k q a < c.count ∧
      matrix n m ((c.agents q).map row) a j = (row (c.site c.k q a)).getD j 0 := by
  have : a < (c.agents q).length := by have := valid.length_agents hq; omega
  simp [matrix, site, padded, this, ← valid.mem_agents (q := q)]

/-! ## Tables -/

/-- Sites past the certificate's are as far from everyone as its largest length. -/
def paddedRank (c : Certificate) (i j : Nat) : Nat :=
  if i < c.count ∧ j < c.count then c.rank i j else if i = j then 0 else c.top

def table (c : Certificate) (t : F) (i j : Nat) : F := (c.length (c.paddedRank i j)).eval t

theorem Valid.paddedRank_le (valid : c.Valid) (i j) : c.paddedRank i j ≤ c.top := by
  have := @valid.rank_le _ i j
  grind [paddedRank]

theorem Valid.table_agrees (valid : c.Valid) (root : c.field.HasRoot t) :
    c.Agrees t (c.table t) where
  nonneg i j := valid.length_nonneg root (valid.paddedRank_le i j)
  self i := by simp +contextual [table, paddedRank, valid.rank_self, valid.length_zero root]
  symm i j := by
    have := @valid.rank_symm _ i j
    rw [table, table, show c.paddedRank i j = c.paddedRank j i by grind [paddedRank]]
  eq i hi j hj := by simp [table, paddedRank, distance, hi, hj]

theorem Valid.table_bounds (valid : c.Valid) (root : c.field.HasRoot t) (hk : c.k ≤ k)
    (hq : c.Allows q) (hn : n = k * q - c.shortfall) {α} (hα : 0 ≤ α) : c.Bounds t α
    (CoreIsEmpty (fun a b : Fin n => c.table t (c.site k q a) (c.site k q b)) k α) := by
  refine valid.bounds root (valid.table_agrees root) (fun i j _ _ => ?_) hk hq hn hα
  rw [table, show c.paddedRank i j = c.top by grind [paddedRank]]
  exact valid.length_pos root valid.lengths.1 (Nat.le_refl _)

/-- A triangle with a new site has two longest sides, so only the old triangles need a check. -/
theorem Valid.triangle (valid : c.Valid) (root : c.field.HasRoot t) {squared}
    (checked : c.Triangles squared) (i j h) :
    let x := c.table t i j; let y := c.table t j h; let z := c.table t i h
    z ≤ x + y ∨ squared ∧ (z - x - y) ^ 2 ≤ 4 * x * y := by
  have hD := valid.table_agrees root
  have ordered (i j h) (less : i < h) :
      let x := c.table t i j; let y := c.table t j h; let z := c.table t i h
      z ≤ x + y ∨ squared ∧ (z - x - y) ^ 2 ≤ 4 * x * y := by
    by_cases short : c.paddedRank i h ≤ c.paddedRank i j ∨ c.paddedRank i h ≤ c.paddedRank j h
    · have : c.table t i h ≤ c.table t i j ∨ c.table t i h ≤ c.table t j h :=
        short.imp (valid.length_le root · (valid.paddedRank_le i j))
          (valid.length_le root · (valid.paddedRank_le j h))
      have := hD.nonneg i j
      have := hD.nonneg j h
      exact .inl (by grind)
    have ⟨hi, hj, hh⟩ : i < c.count ∧ j < c.count ∧ h < c.count := by
      have := valid.paddedRank_le i h
      grind [paddedRank]
    simp only [paddedRank, hi, hj, hh, and_self, if_true, _root_.not_or] at short
    rw [hD.eq i hi j hj, hD.eq j hj h hh, hD.eq i hi h hh]
    have checked := checked h hh i (List.mem_range.2 less) j (mem_sites.2 hj)
    exact ((checked.resolve_left short.1).resolve_left short.2).imp
      (c.field.le_sound valid.field root) (.imp_right (c.field.le_sound valid.field root))
  obtain less | rfl | more := Nat.lt_trichotomy i h
  · exact ordered i j h less
  · have := hD.nonneg i j
    rw [hD.self, hD.symm j i]
    exact .inl (by grind)
  · rw [hD.symm i j, hD.symm j h, hD.symm i h]
    exact (ordered h j i more).imp (by grind) (by grind)

/-- What is proved of a table d. It is a pseudometric if the triangles have been checked. -/
def TableClaim (c : Certificate) (t : F) (squared : Bool) (d : Fin n → Fin n → F) (k : Nat) :=
  IsDistance d ∧ (c.Triangles squared → IsPseudometric d) ∧
    ∀ α ≥ 1, c.Bounds t (bif squared then α ^ 2 else α) (CoreIsEmpty d k α)

theorem Valid.table_claim (valid : c.Valid) (root : c.field.HasRoot t) (hk : c.k ≤ k)
    (hq : c.Allows q) (hn : n = k * q - c.shortfall) :
    c.TableClaim t false (fun a b : Fin n => c.table t (c.site k q a) (c.site k q b)) k :=
  have hd := (valid.table_agrees root).toIsDistance.comp (c.site k q)
  ⟨hd,
    fun checked => ⟨hd, fun _ _ _ => (valid.triangle root checked _ _ _).resolve_right (by simp)⟩,
    fun α hα => valid.table_bounds root hk hq hn (α := α) (by grind)⟩

theorem Valid.exists_table (valid : c.Valid) (root : c.field.HasRoot t) (hk : c.k ≤ k)
    (hq : c.Allows q) (hn : n = k * q - c.shortfall) :
    ∃ d : Fin n → Fin n → F, c.TableClaim t false d k :=
  ⟨_, valid.table_claim root hk hq hn⟩

def tableRows (c : Certificate) (t : F) : List (List F) :=
  (c.agents c.quota).map fun i => (c.agents c.quota).map fun j => (c.distance i j).eval t

theorem Valid.matrix_table (valid : c.Valid) (root : c.field.HasRoot t)
    (hn : n = c.k * c.quota - c.shortfall) : matrix n n (c.tableRows t) =
      fun a b => c.table t (c.site c.k c.quota a) (c.site c.k c.quota b) := by
  funext a b
  have : b < (c.agents c.quota).length := by have := valid.length_agents allows_quota; omega
  have rows := valid.matrix_rows allows_quota hn (m := n) (F := F)
  rw [tableRows, (rows _ a b).2, (valid.table_agrees root).eq _ (rows (fun _ => []) a b).1 _
    (rows (fun _ => []) b a).1]
  simp [site, padded, this]

theorem Valid.written_table (valid : c.Valid) (root : c.field.HasRoot t) {rows}
    (written : c.tableRows t = rows) (hn : n = c.k * c.quota - c.shortfall) :
    c.TableClaim t false (matrix n n rows) c.k := by
  rw [← written, valid.matrix_table root hn]
  exact valid.table_claim root (Nat.le_refl _) allows_quota hn

/-! ## Tables that are given by their squares -/

theorem triangle_of_squares {x y z : F} (hx : 0 ≤ x) (hy : 0 ≤ y) (hz : 0 ≤ z)
    (h : z ^ 2 ≤ x ^ 2 + y ^ 2 ∨ (z ^ 2 - x ^ 2 - y ^ 2) ^ 2 ≤ 4 * x ^ 2 * y ^ 2) : z ≤ x + y := by
  have := OrderedRing.mul_nonneg hx hy
  have : z ^ 2 - x ^ 2 - y ^ 2 ≤ 2 * (x * y) := by
    by_cases short : z ^ 2 ≤ x ^ 2 + y ^ 2
    · grind
    · refine (sq_le_sq (by grind) (by grind)).1 ?_
      rw [show (2 * (x * y)) ^ 2 = 4 * x ^ 2 * y ^ 2 by grind]
      exact h.resolve_left short
  exact (sq_le_sq hz (by grind)).1 (by grind)

theorem Valid.roots_claim (valid : c.Valid) (root : c.field.HasRoot t) (hk : c.k ≤ k)
    (hq : c.Allows q) (hn : n = k * q - c.shortfall) {d : Fin n → Fin n → F}
    (roots : ∀ a b, 0 ≤ d a b ∧ d a b ^ 2 = c.table t (c.site k q a) (c.site k q b)) :
    c.TableClaim t true d k := by
  have hD := valid.table_agrees root
  have nonneg a b := (roots a b).1
  have square a b := (roots a b).2
  have equal {x y : F} (hx : 0 ≤ x) (hy : 0 ≤ y) (h : x ^ 2 = y ^ 2) : x = y := Std.le_antisymm
    ((sq_le_sq hx hy).1 (h ▸ Std.le_refl _)) ((sq_le_sq hy hx).1 (h ▸ Std.le_refl _))
  have hd : IsDistance d := {
    nonneg
    self a := equal (nonneg a a) (Std.le_refl _)
      (by rw [square, hD.self, Semiring.pow_two, Semiring.mul_zero])
    symm a b := equal (nonneg a b) (nonneg b a) (by rw [square, square, hD.symm]) }
  refine ⟨hd, fun checked => ⟨hd, fun i j h => ?_⟩, fun α hα => ?_⟩
  · apply triangle_of_squares (nonneg i j) (nonneg j h) (nonneg i h)
    simpa only [square, true_and] using valid.triangle root checked _ _ _
  · rw [← squared_iff hd square (Std.le_trans OrderedRing.zero_le_one hα)]
    exact valid.table_bounds root hk hq hn OrderedRing.sq_nonneg

theorem Valid.exists_roots (valid : c.Valid) (root : c.field.HasRoot t)
    (sqrt : ∀ x : F, 0 ≤ x → ∃ y, 0 ≤ y ∧ y ^ 2 = x) (hk : c.k ≤ k) (hq : c.Allows q)
    (hn : n = k * q - c.shortfall) : ∃ d : Fin n → Fin n → F, c.TableClaim t true d k :=
  have roots (a b : Fin n) :=
    sqrt _ ((valid.table_agrees root).nonneg (c.site k q a) (c.site k q b))
  ⟨_, valid.roots_claim root hk hq hn fun a b => (roots a b).choose_spec⟩

theorem Valid.written_roots (valid : c.Valid) (root : c.field.HasRoot t) {rows}
    (written : c.tableRows t = rows) (hn : n = c.k * c.quota - c.shortfall) {d : Fin n → Fin n → F}
    (roots : ∀ i j, 0 ≤ d i j ∧ d i j ^ 2 = matrix n n rows i j) : c.TableClaim t true d c.k := by
  rw [← written, valid.matrix_table root hn] at roots
  exact valid.roots_claim root (Nat.le_refl _) allows_quota hn roots

/-! ## Points -/

variable {m : Nat} {points : List (List Number)}

theorem Valid.points_agree (valid : c.Valid) (root : c.field.HasRoot t)
    (checked : c.HasPoints m points) {x : Nat → Fin m → F}
    (same : ∀ i < c.count, ∀ axis, x i axis = (coordinate points i axis).eval t) :
    c.Agrees t (squaredDistance x) := by
  have hD := isDistance_squaredDistance x
  have ordered (i j) (less : i < j) (hj : j < c.count) :
      squaredDistance x i j = (c.distance i j).eval t := by
    rw [c.field.eq_sound root ((checked j hj).2 i (List.mem_range.2 less))]
    simp only [squaredDistance, same i (by omega), same j hj]
    induction List.finRange m with
    | nil => rfl
    | cons axis rest ih => rw [List.map_cons, List.sum_cons, ih]; rfl
  refine ⟨hD, fun i hi j hj => ?_⟩
  obtain less | rfl | more := Nat.lt_trichotomy i j
  · exact ordered i j less hj
  · rw [hD.self, distance, valid.rank_self hi, valid.length_zero root]
  · rw [hD.symm, ordered j i more hi, distance, distance, valid.rank_symm hi hj]

/-- Any finite sequence continues with numbers that are each below all before them. -/
theorem exists_continuation (f : Nat → F) (count : Nat) :
    ∃ g : Nat → F, (∀ i < count, g i = f i) ∧ ∀ i j, count ≤ i → j < i → g i < g j := by
  obtain ⟨first, -, least⟩ := exists_least f (S := List.range (count + 1)) (by simp)
  let below (i : Nat) : F := (i + 1).repeat (· - 1) (f first)
  have falls (i) : below i < f first ∧ ∀ j < i, below i < below j := by
    have step (i) : below (i + 1) = below i - 1 := rfl
    have start : below 0 = f first - 1 := rfl
    clear_value below
    induction i with
    | zero => grind
    | succ i ih => rw [step, Nat.forall_lt_succ_right]; grind
  refine ⟨fun i => if i < count then f i else below i, by simp +contextual, fun i j _ less => ?_⟩
  simp only [if_neg (show ¬i < count by omega)]
  split
  · exact Preorder.lt_of_lt_of_le (falls i).1 (least j (List.mem_range.2 (by omega)))
  · exact (falls i).2 j less

/-- Padding stays in the same space: each new point is lower than all before it, on every axis. -/
theorem Valid.points_bounds (valid : c.Valid) (root : c.field.HasRoot t)
    (checked : c.HasPoints m points) (hk : c.k ≤ k) (hq : c.Allows q)
    (hn : n = k * q - c.shortfall) : ∃ x : Nat → Fin m → F,
      (∀ i < c.count, ∀ axis, x i axis = (coordinate points i axis).eval t) ∧
      ∀ α, c.Bounds t (α ^ 2) (EuclideanCoreIsEmpty (fun a : Fin n => x (c.site k q a)) k α) := by
  obtain ⟨g, continues⟩ := Classical.axiomOfChoice fun axis : Fin m =>
    exists_continuation (fun i => (coordinate points i axis).eval t) c.count
  have same (i) (hi : i < c.count) (axis) := (continues axis).1 i hi
  refine ⟨fun i axis => g axis i, same, fun α => ?_⟩
  refine valid.bounds root (valid.points_agree root checked same) ?_ hk hq hn OrderedRing.sq_nonneg
  exact fun i j new less => squaredDistance_pos ⟨0, (checked 0 valid.count_pos).1⟩
    (Std.ne_of_lt ((continues _).2 i j new less))

def PointsClaim (c : Certificate) (t : F) (x : Fin n → Fin m → F) (k : Nat) : Prop :=
  ∀ α ≥ 1, c.Bounds t (α ^ 2) (EuclideanCoreIsEmpty x k α)

theorem Valid.exists_points (valid : c.Valid) (root : c.field.HasRoot t)
    (checked : c.HasPoints m points) (hk : c.k ≤ k) (hq : c.Allows q)
    (hn : n = k * q - c.shortfall) : ∃ x : Fin n → Fin m → F, c.PointsClaim t x k :=
  have ⟨_, _, bounds⟩ := valid.points_bounds root checked hk hq hn
  ⟨_, fun α _ => bounds α⟩

theorem Valid.written_points (valid : c.Valid) (root : c.field.HasRoot t)
    (checked : c.HasPoints m points) {rows}
    (written : (c.agents c.quota).map (fun i => (points.getD i []).map (·.eval t)) = rows)
    (hn : n = c.k * c.quota - c.shortfall) : c.PointsClaim t (matrix n m rows) c.k := by
  obtain ⟨x, same, bounds⟩ := valid.points_bounds root checked (Nat.le_refl _) allows_quota hn
  have : matrix n m rows = fun a => x (c.site c.k c.quota a) := by
    funext a axis
    obtain ⟨old, row⟩ := valid.matrix_rows allows_quota hn
      (fun i => (points.getD i []).map (·.eval t)) a axis
    rw [← written, row, same _ old, coordinate, List.getD_eq_getElem?_getD, List.getElem?_map]
    exact Option.getD_map (Number.eval t) 0 _
  exact this ▸ fun α _ => bounds α

end Corecheck.Certificate
