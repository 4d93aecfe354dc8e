#include "formats/gltf/material_fields.h"

#include "math/elementary.h"

#include <float.h>

float field_clamp(field_type type, double number)
{
    const bool is_index = type == FIELD_INDEX || (type == FIELD_INDEX_OR_ZERO && number != 0);
    const bool is_fraction =
        type == FIELD_FRACTION || type == FIELD_COLOR || type == FIELD_COLOR_AND_ALPHA;
    const double least = type == FIELD_RADIANS ? -FLT_MAX : is_index ? 1 : 0;
    return (float)math_clamp(number, least, is_fraction ? 1 : FLT_MAX);
}

#define AT(member) offsetof(chiral_material, member)
#define MAP(kind) FIELD_MAP, AT(maps[CHIRAL_MAP_##kind])

const material_field GLTF_METALLIC_ROUGHNESS[] = {
    {"baseColorFactor", FIELD_COLOR_AND_ALPHA, AT(color)},
    {"baseColorTexture", MAP(COLOR)},
    {"metallicFactor", FIELD_FRACTION, AT(metallic)},
    {"roughnessFactor", FIELD_FRACTION, AT(roughness)},
    {"metallicRoughnessTexture", MAP(ROUGHNESS)},
    {0},
};

const material_field GLTF_SPECULAR_GLOSSINESS[] = {
    {"diffuseFactor", FIELD_COLOR_AND_ALPHA, AT(color)},
    {"diffuseTexture", MAP(COLOR)},
    {"specularFactor", FIELD_COLOR, AT(specular_color)},
    {"glossinessFactor", FIELD_FRACTION, AT(glossiness)},
    {"specularGlossinessTexture", MAP(SPECULAR_COLOR)},
    {0},
};

const material_field GLTF_UNLIT[] = {
    {"baseColorFactor", FIELD_COLOR_AND_ALPHA, AT(color)},
    {"baseColorTexture", MAP(COLOR)},
    {0},
};

const material_field GLTF_LIT[] = {
    {"normalTexture", MAP(NORMAL)},
    {"occlusionTexture", MAP(OCCLUSION)},
    {"emissiveFactor", FIELD_COLOR, AT(emissive)},
    {"emissiveTexture", MAP(EMISSIVE)},
    {0},
};

const gltf_layer GLTF_LAYERS[] = {
    {"KHR_materials_anisotropy",
     {{"anisotropyStrength", FIELD_FRACTION, AT(anisotropy)},
      {"anisotropyRotation", FIELD_RADIANS, AT(anisotropy_degrees)},
      {"anisotropyTexture", MAP(ANISOTROPY)}}},
    {"KHR_materials_clearcoat",
     {{"clearcoatFactor", FIELD_FRACTION, AT(clearcoat)},
      {"clearcoatTexture", MAP(CLEARCOAT)},
      {"clearcoatRoughnessFactor", FIELD_FRACTION, AT(clearcoat_roughness)},
      {"clearcoatRoughnessTexture", MAP(CLEARCOAT_ROUGHNESS)},
      {"clearcoatNormalTexture", MAP(CLEARCOAT_NORMAL)}}},
    {"KHR_materials_ior", {{"ior", FIELD_INDEX_OR_ZERO, AT(ior)}}},
    {"KHR_materials_iridescence",
     {{"iridescenceFactor", FIELD_FRACTION, AT(iridescence)},
      {"iridescenceTexture", MAP(IRIDESCENCE)},
      {"iridescenceIor", FIELD_INDEX, AT(iridescence_ior)},
      {"iridescenceThicknessMinimum", FIELD_AMOUNT, AT(iridescence_min_nm)},
      {"iridescenceThicknessMaximum", FIELD_AMOUNT, AT(iridescence_max_nm)},
      {"iridescenceThicknessTexture", MAP(IRIDESCENCE_THICKNESS)}}},
    {"KHR_materials_sheen",
     {{"sheenColorFactor", FIELD_COLOR, AT(sheen_color)},
      {"sheenColorTexture", MAP(SHEEN_COLOR)},
      {"sheenRoughnessFactor", FIELD_FRACTION, AT(sheen_roughness)},
      {"sheenRoughnessTexture", MAP(SHEEN_ROUGHNESS)}}},
    {"KHR_materials_specular",
     {{"specularFactor", FIELD_FRACTION, AT(specular)},
      {"specularTexture", MAP(SPECULAR)},
      {"specularColorFactor", FIELD_BRIGHT_COLOR, AT(specular_color)},
      {"specularColorTexture", MAP(SPECULAR_COLOR)}}},
    {"KHR_materials_transmission",
     {{"transmissionFactor", FIELD_FRACTION, AT(transmission)},
      {"transmissionTexture", MAP(TRANSMISSION)}}},
    {"KHR_materials_volume",
     {{"thicknessFactor", FIELD_AMOUNT, AT(thickness)},
      {"thicknessTexture", MAP(THICKNESS)},
      {"attenuationDistance", FIELD_AMOUNT, AT(attenuation_distance)},
      {"attenuationColor", FIELD_COLOR, AT(attenuation_color)}}},
};
