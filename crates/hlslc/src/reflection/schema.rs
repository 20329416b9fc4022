//! The keys and the words of reflection's JSON. Users store it, so none may change, and new keys must be optional.

use super::json::Json;
use super::*;

const VERSION: u32 = 1;

pub(super) fn to_json(reflection: &Reflection) -> Json {
    let mut json = reflection.to_json_tree();
    if let Json::Object(fields) = &mut json {
        fields.insert(0, ("version".into(), VERSION.to_json_tree()));
    }
    json
}

pub(super) fn from_json(json: &Json) -> Result<Reflection, String> {
    match field(json, "version")? {
        VERSION => Stored::read(json),
        other => Err(format!("it has version {other}, and this release of hlslc reads version {VERSION}")),
    }
}

trait Stored: Sized {
    fn to_json_tree(&self) -> Json;
    fn read(json: &Json) -> Result<Self, String>;
}

fn key(field: &str) -> &str {
    if field == "ty" { "type" } else { field }
}

fn field<T: Stored>(object: &Json, name: &str) -> Result<T, String> {
    T::read(object.get(key(name))).map_err(|cause| format!("in '{}': {cause}", key(name)))
}

macro_rules! records {
    ($($record:ident { $($field:ident)* })*) => {$(
        impl Stored for $record {
            fn to_json_tree(&self) -> Json {
                Json::Object(vec![$((key(stringify!($field)).into(), self.$field.to_json_tree())),*])
            }

            fn read(json: &Json) -> Result<Self, String> {
                Ok(Self { $($field: field(json, stringify!($field))?),* })
            }
        }
    )*};
}

records! {
    Reflection { format entry_points resources specialization_constants features extensions }
    EntryPoint { name stage thread_group_size inputs outputs resources }
    Varying { name semantic semantic_index built_in location component stream per_patch per_primitive used ty }
    Resource {
        name kind writable dimension binding count used has_counter counter_binding input_attachment_index image_format
        size ty default_words
    }
    Binding { class space index }
    SpecializationConstant { name id scalar default_words }
    Member { name offset size used ty bit_fields default_words }
    BitField { name offset width }
}

macro_rules! words {
    ($($kind:ident { $($variant:ident $word:literal)* })*) => {$(
        impl Stored for $kind {
            fn to_json_tree(&self) -> Json {
                Json::Text(match self { $(Self::$variant => $word,)* }.into())
            }

            fn read(json: &Json) -> Result<Self, String> {
                match String::read(json)?.as_str() {
                    $($word => Ok(Self::$variant),)*
                    other => Err(unknown(other)),
                }
            }
        }
    )*};
}

words! {
    Format { Dxil "dxil" Spirv "spirv" Dxbc "dxbc" D3d9 "d3d9" }
    Stage {
        Vertex "vertex" Hull "hull" Domain "domain" Geometry "geometry" Pixel "pixel" Compute "compute"
        Amplification "amplification" Mesh "mesh" RayGeneration "ray_generation" Intersection "intersection"
        AnyHit "any_hit" ClosestHit "closest_hit" Miss "miss" Callable "callable" Node "node"
    }
    ResourceKind {
        ConstantBuffer "constant_buffer" TextureBuffer "texture_buffer" TypedBuffer "typed_buffer" RawBuffer "raw_buffer"
        StructuredBuffer "structured_buffer" StorageBuffer "storage_buffer" Texture "texture"
        FeedbackTexture "feedback_texture" Sampler "sampler" ComparisonSampler "comparison_sampler"
        CombinedTextureSampler "combined_texture_sampler" SubpassInput "subpass_input"
        AccelerationStructure "acceleration_structure" PushConstants "push_constants" ShaderRecord "shader_record"
        Constants "constants"
    }
    Dimension {
        Texture1d "texture_1d" Texture1dArray "texture_1d_array" Texture2d "texture_2d" Texture2dArray "texture_2d_array"
        Texture2dMultisampled "texture_2d_multisampled" Texture2dMultisampledArray "texture_2d_multisampled_array"
        Texture3d "texture_3d" TextureCube "texture_cube" TextureCubeArray "texture_cube_array"
    }
    RegisterClass {
        ConstantBuffer "constant_buffer" ShaderResource "shader_resource" UnorderedAccess "unordered_access"
        Sampler "sampler" Float "float" Integer "integer" Boolean "boolean"
    }
    Scalar {
        Bool "bool" Int8 "int8" Uint8 "uint8" Int16 "int16" Uint16 "uint16" Int32 "int32" Uint32 "uint32" Int64 "int64"
        Uint64 "uint64" Float16 "float16" Float32 "float32" Float64 "float64" MinInt16 "min_int16"
        MinUint16 "min_uint16" MinFloat16 "min_float16"
    }
}

macro_rules! types {
    ($($variant:ident $word:literal { $($field:ident)* })*) => {
        impl Stored for Type {
            fn to_json_tree(&self) -> Json {
                Json::Object(match self {
                    $(Self::$variant { $($field),* } => vec![
                        ("kind".into(), Json::Text($word.into())),
                        $((stringify!($field).into(), $field.to_json_tree())),*
                    ],)*
                })
            }

            fn read(json: &Json) -> Result<Self, String> {
                match field::<String>(json, "kind")?.as_str() {
                    $($word => Ok(Self::$variant { $($field: field(json, stringify!($field))?),* }),)*
                    other => Err(unknown(other)),
                }
            }
        }
    };
}

types! {
    Scalar "scalar" { scalar }
    Vector "vector" { scalar length }
    Matrix "matrix" { scalar rows columns row_major stride }
    Array "array" { length stride element }
    Struct "struct" { name members }
}

fn unknown(word: &str) -> String {
    format!("'{}' is unknown to this release of hlslc", word.escape_debug())
}

impl Stored for u32 {
    fn to_json_tree(&self) -> Json {
        Json::Number(self.to_string())
    }

    fn read(json: &Json) -> Result<Self, String> {
        if let Json::Number(digits) = json { digits.parse().ok() } else { None }
            .ok_or("a whole number was expected".into())
    }
}

impl Stored for usize {
    fn to_json_tree(&self) -> Json {
        Json::Number(self.to_string())
    }

    fn read(json: &Json) -> Result<Self, String> {
        u32::read(json).map(|number| number as Self)
    }
}

impl Stored for bool {
    fn to_json_tree(&self) -> Json {
        Json::Bool(*self)
    }

    fn read(json: &Json) -> Result<Self, String> {
        if let Json::Bool(truth) = json { Ok(*truth) } else { Err("true or false was expected".into()) }
    }
}

impl Stored for String {
    fn to_json_tree(&self) -> Json {
        Json::Text(self.clone())
    }

    fn read(json: &Json) -> Result<Self, String> {
        if let Json::Text(text) = json { Ok(text.clone()) } else { Err("a string was expected".into()) }
    }
}

impl<T: Stored> Stored for Option<T> {
    fn to_json_tree(&self) -> Json {
        self.as_ref().map_or(Json::Null, T::to_json_tree)
    }

    fn read(json: &Json) -> Result<Self, String> {
        (*json != Json::Null).then(|| T::read(json)).transpose()
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn to_json_tree(&self) -> Json {
        Json::List(self.iter().map(T::to_json_tree).collect())
    }

    fn read(json: &Json) -> Result<Self, String> {
        if let Json::List(items) = json {
            items.iter().map(T::read).collect()
        } else {
            Err("a list was expected".into())
        }
    }
}

impl Stored for [u32; 3] {
    fn to_json_tree(&self) -> Json {
        self.to_vec().to_json_tree()
    }

    fn read(json: &Json) -> Result<Self, String> {
        Vec::read(json)?.try_into().map_err(|_| "three numbers were expected".into())
    }
}

impl Stored for Box<Type> {
    fn to_json_tree(&self) -> Json {
        Type::to_json_tree(self)
    }

    fn read(json: &Json) -> Result<Self, String> {
        Type::read(json).map(Box::new)
    }
}
