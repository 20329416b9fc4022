; ModuleID = 'examples/c/histogram.c'
source_filename = "examples/c/histogram.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-conda-linux-gnu"

%struct.Scale = type { float, float, i32 }

@.str = private unnamed_addr constant [9 x i8] c"in uint3\00", align 1
@.str.1 = private unnamed_addr constant [3 x i8] c"id\00", align 1
@.str.2 = private unnamed_addr constant [20 x i8] c"SV_DispatchThreadID\00", align 1
@.str.3 = private unnamed_addr constant [8 x i8] c"in uint\00", align 1
@.str.4 = private unnamed_addr constant [7 x i8] c"thread\00", align 1
@.str.5 = private unnamed_addr constant [14 x i8] c"SV_GroupIndex\00", align 1
@.str.6 = private unnamed_addr constant [18 x i8] c"ByteAddressBuffer\00", align 1
@.str.7 = private unnamed_addr constant [5 x i8] c"bins\00", align 1
@.str.8 = private unnamed_addr constant [3 x i8] c"u0\00", align 1
@.str.9 = private unnamed_addr constant [8 x i8] c"samples\00", align 1
@.str.10 = private unnamed_addr constant [3 x i8] c"t1\00", align 1
@.str.11 = private unnamed_addr constant [15 x i8] c"ConstantBuffer\00", align 1
@.str.12 = private unnamed_addr constant [6 x i8] c"scale\00", align 1
@.str.13 = private unnamed_addr constant [3 x i8] c"b2\00", align 1
@.str.14 = private unnamed_addr constant [12 x i8] c"groupshared\00", align 1
@.str.15 = private unnamed_addr constant [7 x i8] c"counts\00", align 1
@.str.16 = private unnamed_addr constant [1 x i8] zeroinitializer, align 1

; Function Attrs: nounwind uwtable
define dso_local void @histogram() local_unnamed_addr #0 !dbg !8 {
  tail call void @hlsl_compute(i32 noundef 64, i32 noundef 1, i32 noundef 1) #5, !dbg !11
  %1 = tail call ptr @hlsl_declare(ptr noundef nonnull @.str, ptr noundef nonnull @.str.1, ptr noundef nonnull @.str.2, i32 noundef 0) #5, !dbg !12
  %2 = load <4 x i32>, ptr %1, align 16, !dbg !12
  %3 = tail call ptr @hlsl_declare(ptr noundef nonnull @.str.3, ptr noundef nonnull @.str.4, ptr noundef nonnull @.str.5, i32 noundef 0) #5, !dbg !13
  %4 = load i32, ptr %3, align 4, !dbg !13, !tbaa !14
  %5 = tail call ptr @hlsl_declare(ptr noundef nonnull @.str.6, ptr noundef nonnull @.str.7, ptr noundef nonnull @.str.8, i32 noundef 0) #5, !dbg !18
  %6 = tail call ptr @hlsl_declare(ptr noundef nonnull @.str.6, ptr noundef nonnull @.str.9, ptr noundef nonnull @.str.10, i32 noundef 0) #5, !dbg !19
  %7 = tail call ptr @hlsl_declare(ptr noundef nonnull @.str.11, ptr noundef nonnull @.str.12, ptr noundef nonnull @.str.13, i32 noundef 12) #5, !dbg !20
  %8 = tail call ptr @hlsl_declare(ptr noundef nonnull @.str.14, ptr noundef nonnull @.str.15, ptr noundef nonnull @.str.16, i32 noundef 64) #5, !dbg !21
  %9 = icmp ult i32 %4, 16, !dbg !22
  br i1 %9, label %10, label %13, !dbg !23

10:                                               ; preds = %0
  %11 = zext i32 %4 to i64, !dbg !24
  %12 = getelementptr inbounds i32, ptr %8, i64 %11, !dbg !24
  store atomic i32 0, ptr %12 seq_cst, align 4, !dbg !25, !tbaa !26
  br label %13, !dbg !24

13:                                               ; preds = %10, %0
  tail call void @hlsl_group_barrier() #6, !dbg !27
  %14 = tail call i32 @hlsl_buffer_size(ptr noundef %6) #5, !dbg !28
  %15 = lshr i32 %14, 2, !dbg !29
  %16 = getelementptr inbounds %struct.Scale, ptr %7, i64 0, i32 2
  %17 = load i32, ptr %16, align 4, !dbg !30, !tbaa !31
  %18 = icmp eq i32 %17, 0, !dbg !34
  br i1 %18, label %22, label %19, !dbg !35

19:                                               ; preds = %13
  %20 = extractelement <4 x i32> %2, i64 0
  %21 = getelementptr inbounds %struct.Scale, ptr %7, i64 0, i32 1
  br label %23, !dbg !35

22:                                               ; preds = %44, %13
  tail call void @hlsl_group_barrier() #6, !dbg !36
  br i1 %9, label %48, label %54, !dbg !37

23:                                               ; preds = %19, %44
  %24 = phi i32 [ %17, %19 ], [ %46, %44 ]
  %25 = phi i32 [ 0, %19 ], [ %45, %44 ]
  %26 = mul i32 %24, %20, !dbg !38
  %27 = add i32 %26, %25, !dbg !39
  %28 = icmp ult i32 %27, %15, !dbg !40
  br i1 %28, label %29, label %44, !dbg !41

29:                                               ; preds = %23
  %30 = zext i32 %27 to i64, !dbg !42
  %31 = getelementptr inbounds float, ptr %6, i64 %30, !dbg !42
  %32 = load float, ptr %31, align 4, !dbg !42, !tbaa !43
  %33 = load float, ptr %7, align 4, !dbg !44, !tbaa !47
  %34 = fdiv float %32, %33, !dbg !48
  %35 = tail call float @log2f(float noundef %34) #5, !dbg !49
  %36 = load float, ptr %21, align 4, !dbg !50, !tbaa !51
  %37 = fmul float %35, %36, !dbg !52
  %38 = tail call float @llvm.maxnum.f32(float %37, float 0.000000e+00), !dbg !53
  %39 = tail call float @llvm.minnum.f32(float %38, float 1.500000e+01), !dbg !54
  %40 = fptoui float %39 to i32, !dbg !55
  %41 = zext i32 %40 to i64, !dbg !56
  %42 = getelementptr inbounds i32, ptr %8, i64 %41, !dbg !56
  %43 = atomicrmw add ptr %42, i32 1 seq_cst, align 4, !dbg !57
  br label %44, !dbg !56

44:                                               ; preds = %29, %23
  %45 = add nuw i32 %25, 1, !dbg !58
  %46 = load i32, ptr %16, align 4, !dbg !30, !tbaa !31
  %47 = icmp ult i32 %45, %46, !dbg !34
  br i1 %47, label %23, label %22, !dbg !35, !llvm.loop !59

48:                                               ; preds = %22
  %49 = zext i32 %4 to i64, !dbg !63
  %50 = getelementptr inbounds i32, ptr %8, i64 %49, !dbg !63
  %51 = load atomic i32, ptr %50 seq_cst, align 4, !dbg !63, !tbaa !26
  %52 = getelementptr inbounds i32, ptr %5, i64 %49, !dbg !64
  %53 = atomicrmw add ptr %52, i32 %51 seq_cst, align 4, !dbg !65
  br label %54, !dbg !64

54:                                               ; preds = %48, %22
  ret void, !dbg !66
}

declare !dbg !67 void @hlsl_compute(i32 noundef, i32 noundef, i32 noundef) local_unnamed_addr #1

declare !dbg !69 ptr @hlsl_declare(ptr noundef, ptr noundef, ptr noundef, i32 noundef) local_unnamed_addr #1

; Function Attrs: convergent
declare !dbg !70 void @hlsl_group_barrier() local_unnamed_addr #2

declare !dbg !71 i32 @hlsl_buffer_size(ptr noundef) local_unnamed_addr #1

; Function Attrs: mustprogress nofree nounwind willreturn writeonly
declare float @log2f(float noundef) local_unnamed_addr #3

; Function Attrs: mustprogress nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.maxnum.f32(float, float) #4

; Function Attrs: mustprogress nocallback nofree nosync nounwind readnone speculatable willreturn
declare float @llvm.minnum.f32(float, float) #4

attributes #0 = { nounwind uwtable "frame-pointer"="none" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { convergent "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { mustprogress nofree nounwind willreturn writeonly "frame-pointer"="none" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { mustprogress nocallback nofree nosync nounwind readnone speculatable willreturn }
attributes #5 = { nounwind }
attributes #6 = { convergent nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "examples/c/histogram.c", directory: ".", checksumkind: CSK_MD5, checksum: "effcd3dc9adab0031d08f6d3625ae727")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 7, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = distinct !DISubprogram(name: "histogram", scope: !1, file: !1, line: 19, type: !9, scopeLine: 19, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !10)
!9 = !DISubroutineType(types: !10)
!10 = !{}
!11 = !DILocation(line: 20, column: 5, scope: !8)
!12 = !DILocation(line: 21, column: 5, scope: !8)
!13 = !DILocation(line: 22, column: 5, scope: !8)
!14 = !{!15, !15, i64 0}
!15 = !{!"int", !16, i64 0}
!16 = !{!"omnipotent char", !17, i64 0}
!17 = !{!"Simple C/C++ TBAA"}
!18 = !DILocation(line: 23, column: 5, scope: !8)
!19 = !DILocation(line: 24, column: 5, scope: !8)
!20 = !DILocation(line: 25, column: 5, scope: !8)
!21 = !DILocation(line: 26, column: 5, scope: !8)
!22 = !DILocation(line: 28, column: 16, scope: !8)
!23 = !DILocation(line: 28, column: 9, scope: !8)
!24 = !DILocation(line: 29, column: 9, scope: !8)
!25 = !DILocation(line: 29, column: 24, scope: !8)
!26 = !{!16, !16, i64 0}
!27 = !DILocation(line: 30, column: 5, scope: !8)
!28 = !DILocation(line: 32, column: 25, scope: !8)
!29 = !DILocation(line: 32, column: 51, scope: !8)
!30 = !DILocation(line: 33, column: 33, scope: !8)
!31 = !{!32, !15, i64 8}
!32 = !{!"Scale", !33, i64 0, !33, i64 4, !15, i64 8}
!33 = !{!"float", !16, i64 0}
!34 = !DILocation(line: 33, column: 24, scope: !8)
!35 = !DILocation(line: 33, column: 5, scope: !8)
!36 = !DILocation(line: 38, column: 5, scope: !8)
!37 = !DILocation(line: 40, column: 9, scope: !8)
!38 = !DILocation(line: 34, column: 27, scope: !8)
!39 = !DILocation(line: 34, column: 55, scope: !8)
!40 = !DILocation(line: 35, column: 19, scope: !8)
!41 = !DILocation(line: 35, column: 13, scope: !8)
!42 = !DILocation(line: 36, column: 27, scope: !8)
!43 = !{!33, !33, i64 0}
!44 = !DILocation(line: 15, column: 44, scope: !45, inlinedAt: !46)
!45 = distinct !DISubprogram(name: "bin_of", scope: !1, file: !1, line: 14, type: !9, scopeLine: 14, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !10)
!46 = distinct !DILocation(line: 36, column: 20, scope: !8)
!47 = !{!32, !33, i64 0}
!48 = !DILocation(line: 15, column: 35, scope: !45, inlinedAt: !46)
!49 = !DILocation(line: 15, column: 22, scope: !45, inlinedAt: !46)
!50 = !DILocation(line: 15, column: 61, scope: !45, inlinedAt: !46)
!51 = !{!32, !33, i64 4}
!52 = !DILocation(line: 15, column: 52, scope: !45, inlinedAt: !46)
!53 = !DILocation(line: 16, column: 24, scope: !45, inlinedAt: !46)
!54 = !DILocation(line: 16, column: 18, scope: !45, inlinedAt: !46)
!55 = !DILocation(line: 16, column: 12, scope: !45, inlinedAt: !46)
!56 = !DILocation(line: 36, column: 13, scope: !8)
!57 = !DILocation(line: 36, column: 51, scope: !8)
!58 = !DILocation(line: 33, column: 54, scope: !8)
!59 = distinct !{!59, !35, !60, !61, !62}
!60 = !DILocation(line: 37, column: 5, scope: !8)
!61 = !{!"llvm.loop.mustprogress"}
!62 = !{!"llvm.loop.unroll.disable"}
!63 = !DILocation(line: 41, column: 25, scope: !8)
!64 = !DILocation(line: 41, column: 9, scope: !8)
!65 = !DILocation(line: 41, column: 22, scope: !8)
!66 = !DILocation(line: 42, column: 1, scope: !8)
!67 = !DISubprogram(name: "hlsl_compute", scope: !68, file: !68, line: 70, type: !9, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !10)
!68 = !DIFile(filename: "crates/hlslc-shader/include/hlslc_shader.h", directory: ".", checksumkind: CSK_MD5, checksum: "9f568872c0d78a85aaf46e9adaefbdf2")
!69 = !DISubprogram(name: "hlsl_declare", scope: !68, file: !68, line: 71, type: !9, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !10)
!70 = !DISubprogram(name: "hlsl_group_barrier", scope: !68, file: !68, line: 90, type: !9, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !10)
!71 = !DISubprogram(name: "hlsl_buffer_size", scope: !68, file: !68, line: 74, type: !9, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized, retainedNodes: !10)
