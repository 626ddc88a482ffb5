;; The programs that `stitch.py` times. Each takes a size and returns a checksum.
(module
  (memory 2)

  ;; Calls: the moves that solve the towers of Hanoi.
  (func $calls (export "calls") (param $discs i64) (result i64)
    (if (i64.eqz (local.get $discs)) (then (return (i64.const 0))))
    (i64.add
      (i64.add (call $calls (i64.sub (local.get $discs) (i64.const 1))) (i64.const 1))
      (call $calls (i64.sub (local.get $discs) (i64.const 1)))))

  ;; Arithmetic: a xorshift generator.
  (func (export "arithmetic") (param $rounds i64) (result i64) (local $state i64)
    (local.set $state (i64.const 88172645463325252))
    (loop $round
      (local.set $state (i64.xor (local.get $state) (i64.shl (local.get $state) (i64.const 13))))
      (local.set $state (i64.xor (local.get $state) (i64.shr_u (local.get $state) (i64.const 7))))
      (local.set $state (i64.xor (local.get $state) (i64.shl (local.get $state) (i64.const 17))))
      (local.set $rounds (i64.sub (local.get $rounds) (i64.const 1)))
      (br_if $round (i64.gt_s (local.get $rounds) (i64.const 0))))
    (local.get $state))

  ;; Memory: a histogram of the low bits of squares.
  (func (export "memory") (param $count i64) (result i64) (local $bucket i32)
    (loop $next
      (local.set $bucket
        (i32.and (i32.wrap_i64 (i64.mul (local.get $count) (local.get $count))) (i32.const 65532)))
      (i32.store (local.get $bucket) (i32.add (i32.load (local.get $bucket)) (i32.const 1)))
      (local.set $count (i64.sub (local.get $count) (i64.const 1)))
      (br_if $next (i64.gt_s (local.get $count) (i64.const 0))))
    (i64.load32_u (i32.const 0))))
